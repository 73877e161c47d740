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
func Write(moduleDir string) (written []string, err error) { return retrykit.write(moduleDir) }

// WriteRetrytest is [Write] for the copy of retrytest, which needs nothing of retrykit.
func WriteRetrytest(moduleDir string) (written []string, err error) {
	return retrytest.write(moduleDir)
}

func (o origin) write(moduleDir string) (written []string, err error) {
	changes, err := o.plan(moduleDir)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		written = append(written, change.Path)
	}
	return written, Apply(changes)
}

// Apply makes planned changes, or none if a file is no longer as the plan found
// it. All files are first written aside, so the rest is a moment's renames, and
// planning again completes a run that was killed within it.
func Apply(changes []Change) error {
	var steps []func() error
	for _, change := range changes {
		if err := change.check(); err != nil {
			return err
		}
		if change.New == nil {
			steps = append(steps, func() error { return os.Remove(change.Path) })
			continue
		}
		if err := os.MkdirAll(filepath.Dir(change.Path), 0o755); err != nil {
			return err
		}
		draft, err := atomicfile.Prepare(change.Path, change.New)
		if err != nil {
			return err
		}
		defer draft.Discard()
		steps = append(steps, draft.Commit)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// check reports a file that is no longer as the plan found it.
func (c Change) check() error {
	now, err := os.ReadFile(c.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(now, c.Old) {
		return fmt.Errorf("%s has changed since it was read; run again", c.Path)
	}
	return nil
}
