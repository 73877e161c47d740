// Package kitpath decides which retrykit the fixes in a module import. It goes by
// the files on disk alone, so that every host of the analyzers decides alike.
package kitpath

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Dir is where a copy lives, below both its module's root and import path.
const Dir = "internal/retrykit"

// The module and the package that copies are made from.
const (
	upstream    = "github.com/retrylint/retrylint"
	upstreamKit = upstream + "/retrykit"
)

// A Kit is a package retrykit.
type Kit struct {
	Path  string // its import path
	Owner string // the root of the module that holds the copy, or is to; "" if it is no copy
}

// Has reports whether a kit has a function. A copy has only the parts that have been needed, and any other kit is taken to have all.
func (k Kit) Has(function string) bool {
	return k.Owner == "" || slices.ContainsFunc(k.Files(), func(name string) bool {
		source, _ := os.ReadFile(filepath.Join(k.Owner, Dir, name)) // what cannot be read cannot be built either
		return bytes.Contains(source, []byte("\nfunc "+function+"("))
	})
}

// Files lists the files that a copy has so far. What fixes are offered depends on them.
func (k Kit) Files() (names []string) {
	if k.Owner == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(k.Owner, Dir))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// For returns the kit for the code in dir, or the zero Kit outside a module. It is the first of:
//
//   - the copy that the module has;
//   - retrykit itself, if the module requires it for more than a tool;
//   - the copy of another module of the workspace, if this one can import that and still build alone;
//   - a new copy.
func For(dir string) Kit {
	m, ok := moduleAt(above(dir, "go.mod"))
	if !ok {
		return Kit{}
	}
	own := Kit{Path: m.Module.Mod.Path + "/" + Dir, Owner: m.dir}
	switch {
	case m.has(Dir):
		return own
	case m.Module.Mod.Path == upstream, m.requires(upstream) && (!m.has("vendor") || m.has("vendor/"+upstreamKit)):
		return Kit{Path: upstreamKit}
	}
	for _, parent := range m.parents() {
		if kit := For(parent.dir); kit.Owner == parent.dir {
			return kit
		}
	}
	return own
}

type module struct {
	*modfile.File
	dir string
}

func moduleAt(dir string) (module, bool) {
	if dir == "" {
		return module{}, false
	}
	data, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return module{}, false
	}
	file, err := modfile.Parse("go.mod", data, nil)
	return module{file, dir}, err == nil && file.Module != nil
}

func (m module) has(name string) bool { return exists(m.dir, name) }

// requires reports whether the module's own packages use another module.
func (m module) requires(path string) bool {
	return slices.ContainsFunc(m.Require, func(r *modfile.Require) bool { return r.Mod.Path == path && !r.Indirect })
}

// parents returns the modules of m's workspace whose internal packages m may
// import, and which it takes from their directories outside the workspace too.
func (m module) parents() (parents []module) {
	if m.has("vendor") {
		return nil
	}
	for _, r := range m.Replace {
		if !modfile.IsDirectoryPath(r.New.Path) || !m.requires(r.Old.Path) || !strings.HasPrefix(m.Module.Mod.Path, r.Old.Path+"/") {
			continue
		}
		parent, ok := moduleAt(resolve(m.dir, r.New.Path))
		if ok && parent.Module.Mod.Path == r.Old.Path && slices.Contains(workspace(m.dir), parent.dir) {
			parents = append(parents, parent)
		}
	}
	return parents
}

// workspace returns the roots of the modules in the go.work above dir.
func workspace(dir string) (roots []string) {
	if dir = above(dir, "go.work"); dir == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(dir, "go.work"))
	if err != nil {
		return nil
	}
	file, err := modfile.ParseWork("go.work", data, nil)
	if err != nil {
		return nil
	}
	for _, use := range file.Use {
		roots = append(roots, resolve(dir, use.Path))
	}
	return roots
}

// above returns the nearest directory, from dir upward, that holds name, or "".
func above(dir, name string) string {
	for !exists(dir, name) {
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
