package kitcopy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
	dir := filepath.Dir(c.Path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(c.Path); err == nil {
		mode = info.Mode().Perm()
	}
	temp, err := os.CreateTemp(dir, ".retrylint-*")
	if err != nil {
		return err
	}
	_, err = temp.Write(c.New)
	if err = errors.Join(err, temp.Chmod(mode), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), c.Path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
