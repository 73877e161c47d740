package load

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// Absent stands in an overlay for a Go file that is not to exist, since an overlay cannot remove one.
const Absent = "//go:build retrylint_absent\n\npackage absent\n"

// readOverlayFlag adds the files of an -overlay in GOFLAGS to cfg.Overlay. The go command lists packages by those, so they are the ones to parse.
func (cfg *Config) readOverlayFlag() error {
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(cfg.Dir, name)
	}
	name := ""
	for flag := range strings.FieldsSeq(cfg.env.GOFLAGS) {
		if value, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "overlay="); ok {
			name = value
		}
	}
	if name == "" {
		return nil
	}

	data, err := os.ReadFile(absolute(name))
	if err != nil {
		return fmt.Errorf("-overlay in GOFLAGS: %w", err)
	}
	var spec struct{ Replace map[string]string }
	if err := json.Unmarshal(data, &spec); err != nil {
		return fmt.Errorf("-overlay in GOFLAGS: %s: %w", name, err)
	}
	overlay := map[string][]byte{}
	for file, replacement := range spec.Replace {
		content := []byte(Absent)
		if replacement != "" {
			content, err = os.ReadFile(absolute(replacement))
		}
		if err != nil {
			return fmt.Errorf("-overlay in GOFLAGS: %w", err)
		}
		overlay[absolute(file)] = content
	}
	maps.Copy(overlay, cfg.Overlay)
	cfg.Overlay = overlay
	return nil
}
