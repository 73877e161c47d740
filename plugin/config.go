package plugin

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/settings"
)

var configNames = []string{".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"}

// configDir returns the directory of the configuration that golangci-lint has read, given its working directory and
// its arguments. A plugin is not told, so this looks where golangci-lint does: at the file that -c names, or else
// in the working directory, or else from the first path upward.
func configDir(dir string, args []string) string {
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(dir, name)
	}
	if file := configFlag(args); file != "" {
		return filepath.Dir(absolute(file))
	}
	above := settings.Above(dir, configNames...)
	if above == dir {
		return dir
	}
	for _, arg := range args[slices.Index(args, "run")+1:] {
		path := absolute(strings.TrimSuffix(arg, "..."))
		if info, err := os.Stat(path); err == nil && (info.IsDir() || strings.HasSuffix(path, ".go")) {
			return cmp.Or(settings.Above(path, configNames...), dir)
		}
	}
	return cmp.Or(above, dir)
}

// configFlag returns the value of the last -c or --config among some arguments, or "".
func configFlag(args []string) (file string) {
	for i, arg := range args {
		switch {
		case (arg == "-c" || arg == "--config") && i+1 < len(args):
			file = args[i+1]
		case strings.HasPrefix(arg, "--config="):
			file = strings.TrimPrefix(arg, "--config=")
		case strings.HasPrefix(arg, "-c"):
			file = strings.TrimPrefix(arg[len("-c"):], "=")
		}
	}
	return file
}
