package kitcopy

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// retiredInUse returns an [ErrRetired] for each file of the module that an update
// would break, since it uses a name that the copy exports and this release does not.
func (c moduleCopy) retiredInUse() error {
	retired := slices.DeleteFunc(c.declared(), func(name string) bool {
		return !token.IsExported(name) || len(choose(c.parts, []string{name}, nil)) > 0
	})
	if len(retired) == 0 {
		return nil
	}
	var uses error
	err := fs.WalkDir(os.DirFS(c.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil // the go command cannot read it either
		case entry.IsDir() && name != "." && isSkipped(entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !strings.HasSuffix(name, ".go"):
			return nil
		}
		path := filepath.Join(c.root, filepath.FromSlash(name))
		if filepath.Dir(path) == c.dir && isSource(entry.Name()) {
			return nil
		}
		source, err := os.ReadFile(path)
		// A search of the text also finds uses under any build tag and any import name.
		for _, name := range retired {
			if bytes.Contains(source, []byte(name)) {
				uses = errors.Join(uses, fmt.Errorf("%s %w: %s", path, ErrRetired, name))
			}
		}
		return err
	})
	return errors.Join(uses, err)
}

// isSkipped reports whether the go command leaves a directory out of "./...".
func isSkipped(dir string) bool {
	return dir == "vendor" || dir == "testdata" || strings.HasPrefix(dir, ".") || strings.HasPrefix(dir, "_")
}
