package kitcopy

import (
	"os"
	"path/filepath"

	"github.com/retrylint/retrylint/internal/driver/atomicfile"
)

// Write makes the changes of [Plan], and returns the paths that it wrote or
// removed. If Plan refuses, nothing is touched. Each file is replaced whole, so
// running Write again completes a run that was interrupted.
func Write(moduleDir string) (written []string, err error) {
	changes, err := Plan(moduleDir)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if err := change.apply(); err != nil {
			return written, err
		}
		written = append(written, change.Path)
	}
	return written, nil
}

func (c Change) apply() error {
	if c.New == nil {
		return os.Remove(c.Path)
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(c.Path, c.New)
}
