// Package atomicfile replaces files whole or not at all.
package atomicfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write gives a file new contents. An existing file keeps its mode, and a symbolic link stays one.
func Write(name string, data []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) {
		if err := atomic.WriteFile(name, bytes.NewReader(data)); err != nil {
			return err
		}
		return os.Chmod(name, 0o644)
	}
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(data))
}
