// Package kitcopy puts a copy of package retrykit into a user's module, and
// keeps it up to date without ever overwriting the user's work.
package kitcopy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint"
)

// Dir is where the copy lives, below both the module's root and its import path.
const Dir = "internal/retrykit"

// The grounds for refusing to touch a copy. Each comes wrapped with a file's path.
var (
	ErrEdited  = errors.New("was edited after retrylint wrote it; restore or delete it")
	ErrForeign = errors.New("was not written by retrylint; move it away")
)

// A Change creates, replaces or removes one file.
type Change struct {
	Path string // the module's directory, joined with Dir and the file's name
	Old  []byte // nil if the file does not exist
	New  []byte // nil if the file is to be removed
}

// Plan returns the changes that would bring the copy in the module at moduleDir
// up to date, ordered by path, and writes nothing. There are none if the copy
// is current, or comes from a release with a later format.
//
// If any Go file there is edited or foreign, the error names each one. Tests
// and other files that the user keeps beside the copy are left alone.
func Plan(moduleDir string) ([]Change, error) {
	if _, err := os.Stat(filepath.Join(moduleDir, "go.mod")); err != nil {
		return nil, fmt.Errorf("%s is not the root of a module: %w", moduleDir, err)
	}
	dir := filepath.Join(moduleDir, filepath.FromSlash(Dir))
	want, err := sources()
	if err != nil {
		return nil, err
	}
	have, err := installed(dir)
	if err != nil {
		return nil, err
	}

	var refusals []error
	for _, name := range slices.Sorted(maps.Keys(have)) {
		switch version, intact := readStamp(normalize(have[name])); {
		case version > format:
			return nil, nil // it has all that this release's fixes call
		case version == 0:
			refusals = append(refusals, fmt.Errorf("%s %w", filepath.Join(dir, name), ErrForeign))
		case !intact:
			refusals = append(refusals, fmt.Errorf("%s %w", filepath.Join(dir, name), ErrEdited))
		}
	}
	if len(refusals) > 0 {
		return nil, errors.Join(refusals...)
	}

	all := maps.Clone(want)
	maps.Copy(all, have)
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !bytes.Equal(normalize(have[name]), want[name]) {
			changes = append(changes, Change{Path: filepath.Join(dir, name), Old: have[name], New: want[name]})
		}
	}
	return changes, nil
}

// sources returns the stamped files of this release's copy, by name.
func sources() (map[string][]byte, error) {
	entries, err := retrylint.HelperSource.ReadDir("retrykit")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		source, err := retrylint.HelperSource.ReadFile("retrykit/" + entry.Name())
		if err != nil {
			return nil, err
		}
		files[entry.Name()] = stamp(format, normalize(source))
	}
	return files, nil
}

// installed returns the files that the go command would build in dir, by name.
// What is not a regular file, such as a link, has no content and so is foreign.
func installed(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if !isSource(name) {
			continue
		}
		files[name] = nil
		if entry.Type().IsRegular() {
			if files[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") &&
		!strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "_")
}
