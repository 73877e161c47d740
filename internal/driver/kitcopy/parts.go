package kitcopy

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync"

	"github.com/retrylint/retrylint"
)

// A part is one file of retrykit.
type part struct {
	content  []byte   // stamped
	declares []string // at package level
	needs    []string // the names that it uses and does not declare
}

// An origin is a package that can be copied.
type origin struct {
	dir   string // of the copy, below the module's root
	parts func() (map[string]part, error)
}

var (
	retrykit  = origin{Dir, sync.OnceValues(func() (map[string]part, error) { return partsIn("retrykit") })}
	retrytest = origin{TestDir, func() (map[string]part, error) { return partsIn("retrykit/retrytest") }}
)

// partsIn returns the files of one of this release's packages, by name.
func partsIn(dir string) (map[string]part, error) {
	entries, err := retrylint.HelperSource.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	all := map[string]part{}
	for _, entry := range entries {
		if !isSource(entry.Name()) {
			continue
		}
		source, err := retrylint.HelperSource.ReadFile(dir + "/" + entry.Name())
		if err != nil {
			return nil, err
		}
		p := part{content: stamp(format, normalize(source))}
		p.declares, p.needs = namesOf(source)
		all[entry.Name()] = p
	}
	return all, nil
}

// namesOf returns what a file declares and what it leaves to other files, as far as it parses.
func namesOf(source []byte) (declares, needs []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, 0)
	// The parser's own resolution suffices, and needs no compiled imports.
	scope, unresolved := file.Scope, file.Unresolved
	if scope != nil {
		declares = slices.Sorted(maps.Keys(scope.Objects))
	}
	for _, id := range unresolved {
		needs = append(needs, id.Name)
	}
	return declares, needs
}

// choose returns the parts that declare the wanted names and all that those
// need, each after its needs. It looks for none of the names that are given.
func choose(all map[string]part, wanted, given []string) (chosen []string) {
	declaredIn := map[string]string{}
	for file, part := range all {
		for _, name := range part.declares {
			declaredIn[name] = file
		}
	}
	for _, name := range given {
		delete(declaredIn, name)
	}
	seen := map[string]bool{}
	var visit func(names []string)
	visit = func(names []string) {
		for _, name := range names {
			if file, ok := declaredIn[name]; ok && !seen[file] {
				seen[file] = true
				visit(all[file].needs)
				chosen = append(chosen, file)
			}
		}
	}
	visit(wanted)
	return chosen
}

// Uses returns the names that a Go file may take from the package at importPath.
func Uses(source []byte, importPath string) (names []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	for _, spec := range file.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported != importPath {
			continue
		}
		qualifier := path.Base(importPath)
		if spec.Name != nil {
			qualifier = spec.Name.Name
		}
		if qualifier == "." {
			_, needs := namesOf(source)
			names = append(names, needs...)
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if id, ok := selector.X.(*ast.Ident); ok && id.Name == qualifier {
					names = append(names, selector.Sel.Name)
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
}
