package edit

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"strings"
)

type (
	unseenSources [][]byte
	unseenNames   map[string]bool
)

// UnseenSources returns the Go files of the package's directory that are not among the files:
// its tests, and the code for other platforms. A fix must not break them.
func (fs *Files) UnseenSources() [][]byte { return Index(fs, readUnseen) }

// Unseen reports whether a name occurs in those sources, which may use or declare it.
func (fs *Files) Unseen(name string) bool { return Index(fs, scanUnseen)[name] }

func readUnseen(fs *Files) (sources unseenSources) {
	seen := map[string]bool{}
	var dir string
	for _, f := range fs.list {
		name := fs.Pass.Fset.Position(f.Package).Filename // cgo's output gives the name of its source
		dir, seen[filepath.Base(name)], seen[filepath.Base(f.lines.Name())] = filepath.Dir(name), true, true
	}
	entries, _ := os.ReadDir(dir) // what cannot be read cannot be built either
	for _, entry := range entries {
		if !seen[entry.Name()] && strings.HasSuffix(entry.Name(), ".go") {
			source, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			sources = append(sources, source)
		}
	}
	return sources
}

func scanUnseen(fs *Files) unseenNames {
	names := unseenNames{}
	for _, source := range fs.UnseenSources() {
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
		for _, tok, text := s.Scan(); tok != token.EOF; _, tok, text = s.Scan() {
			if tok == token.IDENT {
				names[text] = true
			}
		}
	}
	return names
}

type unseenDeclared map[string]bool

// UnseenDeclares reports whether those sources declare a name for the whole package, which no import may then have.
func (fs *Files) UnseenDeclares(name string) bool {
	return fs.Unseen(name) && Index(fs, parseUnseen)[name]
}

func parseUnseen(fs *Files) unseenDeclared {
	declared := unseenDeclared{}
	for _, source := range fs.UnseenSources() {
		file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
		if err != nil || file.Name.Name != fs.Pass.Pkg.Name() {
			continue
		}
		for _, decl := range file.Decls {
			ast.Inspect(decl, func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.FuncDecl:
					declared[n.Name.Name] = declared[n.Name.Name] || n.Recv == nil
				case *ast.TypeSpec:
					declared[n.Name.Name] = true
				case *ast.ValueSpec:
					for _, name := range n.Names {
						declared[name.Name] = true
					}
				}
				_, isGroup := node.(*ast.GenDecl)
				return isGroup
			})
		}
	}
	return declared
}
