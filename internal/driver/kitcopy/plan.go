// Package kitcopy puts a copy of package retrykit, or of the parts that are used,
// into a user's module, and keeps it up to date without ever overwriting the
// user's work.
package kitcopy

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/kitpath"
)

// Dir is where the copy lives, below both the module's root and its import path.
const Dir = kitpath.Dir

// TestDir is where a copy of retrytest lives.
const TestDir = Dir + "/retrytest"

// The grounds for refusing to touch a copy. Each comes wrapped with a file's path.
var (
	ErrEdited  = errors.New("was edited after retrylint wrote it; restore or delete it")
	ErrForeign = errors.New("was not written by retrylint; move it away")
	ErrRetired = errors.New("uses a name that retrykit no longer has; the changelog says what replaces it")
)

// A Change creates, replaces or removes one file.
type Change struct {
	Path string // the module's directory, joined with Dir and the file's name
	Old  []byte // nil if the file does not exist
	New  []byte // nil if the file is to be removed
}

// Plan returns the changes that would give the module at moduleDir all of this
// release's retrykit, and writes nothing. There are none if the copy is current,
// or comes from a release with a later format.
//
// If any Go file there is edited or foreign, the error names each one, as it does
// the module's files that would no longer build. Tests and other files that the
// user keeps beside the copy are left alone.
func Plan(moduleDir string) ([]Change, error) { return retrykit.plan(moduleDir) }

func (o origin) plan(moduleDir string) ([]Change, error) {
	c, err := o.open(moduleDir, nil)
	if err != nil || c.newer {
		return nil, err
	}
	if c.refusal != nil {
		return nil, c.refusal
	}
	return c.confine(c.become(slices.Sorted(maps.Keys(c.parts))))
}

// PlanFor is [Plan] for only the parts that the given names need. The copy keeps
// all that it exports already. If it was edited, or the module uses a name that
// this release has retired, its files stay as they are, and it gains only what they lack.
// The unsaved files of an editor, by absolute name, stand in for those on disk.
func PlanFor(moduleDir string, names []string, unsaved map[string][]byte) ([]Change, error) {
	c, err := retrykit.open(moduleDir, unsaved)
	if err != nil || c.newer {
		return nil, err
	}
	declared := c.declared()
	if errors.Is(c.refusal, ErrEdited) || errors.Is(c.refusal, ErrRetired) {
		changes := c.become(choose(c.parts, names, declared))
		return c.confine(slices.DeleteFunc(changes, func(change Change) bool { return change.Old != nil }))
	}
	if c.refusal != nil {
		return nil, c.refusal
	}
	exported := slices.DeleteFunc(declared, func(name string) bool { return !token.IsExported(name) })
	files := choose(c.parts, slices.Sorted(slices.Values(append(exported, names...))), nil)
	if _, ok := c.files[docFile]; ok {
		files = append(files, docFile)
	}
	return c.confine(c.become(files))
}

// docFile is the one part that declares nothing.
const docFile = "doc.go"

// A moduleCopy is what a module holds of retrykit.
type moduleCopy struct {
	root    string // the module's
	dir     string
	files   map[string][]byte
	parts   map[string]part // what this release has to offer
	newer   bool            // a later release wrote it
	refusal error           // names each file that stands in the way of an update
}

func (o origin) open(moduleDir string, unsaved map[string][]byte) (c moduleCopy, err error) {
	if _, err := os.Stat(filepath.Join(moduleDir, "go.mod")); err != nil {
		return c, fmt.Errorf("%s is not the root of a module: %w", moduleDir, err)
	}
	c.root, c.dir = moduleDir, filepath.Join(moduleDir, filepath.FromSlash(o.dir))
	if c.parts, err = o.parts(); err != nil {
		return c, err
	}
	if c.files, err = installed(c.dir); err != nil {
		return c, err
	}
	for path, content := range unsaved {
		if name := filepath.Base(path); filepath.Dir(path) == c.dir && isSource(name) {
			c.files[name] = content
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		switch version, intact := readStamp(normalize(c.files[name])); {
		case version > format:
			c.newer = true
		case version == 0:
			c.refusal = errors.Join(c.refusal, fmt.Errorf("%s %w", filepath.Join(c.dir, name), ErrForeign))
		case !intact:
			c.refusal = errors.Join(c.refusal, fmt.Errorf("%s %w", filepath.Join(c.dir, name), ErrEdited))
		}
	}
	if c.refusal == nil && !c.newer {
		c.refusal = c.retiredInUse()
	}
	return c, nil
}

// declared returns the names that the copy declares at package level.
func (c moduleCopy) declared() (names []string) {
	for _, content := range c.files {
		declares, _ := namesOf(content)
		names = append(names, declares...)
	}
	return names
}

// become returns the changes that leave the copy with just the named parts. New
// files come first and removals last, so that an interruption loses no name.
func (c moduleCopy) become(names []string) []Change {
	var created, replaced, removed []Change
	for _, name := range names {
		change := Change{Path: filepath.Join(c.dir, name), Old: c.files[name], New: c.parts[name].content}
		if _, exists := c.files[name]; !exists {
			created = append(created, change)
		} else if change.Old != nil && !bytes.Equal(normalize(change.Old), change.New) {
			replaced = append(replaced, change)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if !slices.Contains(names, name) && c.files[name] != nil {
			removed = append(removed, Change{Path: filepath.Join(c.dir, name), Old: c.files[name]})
		}
	}
	return slices.Concat(created, replaced, removed)
}

// confine refuses changes that a symbolic link would lead out of the module.
func (c moduleCopy) confine(changes []Change) ([]Change, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	below, err := filepath.Rel(c.root, c.dir)
	if err != nil {
		return nil, err
	}
	dir, err := os.OpenInRoot(c.root, below)
	if errors.Is(err, fs.ErrNotExist) {
		return changes, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot write within the module at %s: %w", c.root, err)
	}
	return changes, dir.Close()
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
