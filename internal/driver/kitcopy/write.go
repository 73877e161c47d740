package kitcopy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/retrylint/retrylint/internal/driver/atomicfile"
)

// Write makes the changes of [Plan], and returns the paths that it wrote or
// removed. If Plan refuses, nothing is touched.
func Write(moduleDir string) (written []string, err error) {
	changes, err := Plan(moduleDir)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		written = append(written, change.Path)
	}
	return written, Apply(changes)
}

// Apply makes planned changes, or none if a file is no longer as the plan found
// it. Each file is replaced whole, so planning again completes a run that was
// interrupted.
func Apply(changes []Change) error {
	for _, change := range changes {
		now, err := os.ReadFile(change.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !bytes.Equal(now, change.Old) {
			return fmt.Errorf("%s has changed since it was read; run again", change.Path)
		}
	}
	for _, change := range changes {
		if err := change.apply(); err != nil {
			return err
		}
	}
	return nil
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
