package edit

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/kitpath"
	"github.com/retrylint/retrylint/internal/settings"
)

const kitName = "retrykit"

// Kit returns how code at pos names a member of retrykit, such as "retrykit.Jitter", and imports the package if need be.
func (b *Builder) Kit(pos token.Pos, member string) string {
	kit := settings.Of(b.Pass).Helper
	if m := b.Pass.Module; kit == "" && m != nil && m.Path != "" {
		found := kitpath.For(filepath.Dir(b.Pass.Fset.File(pos).Name()))
		kit, b.usesCopy = found.Path, found.Owner != ""
	}
	if kit == "" || kit == b.Pass.Pkg.Path() {
		b.Spoil()
	}
	return b.qualified(pos, kit, kitName, member)
}

// Mentions reports whether a node names one of some members of retrykit.
// A fix that is there already and did not help must not be offered again.
func (b *Builder) Mentions(node ast.Node, members ...string) bool {
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok && slices.Contains(members, id.Name) {
			if obj := b.Info.Uses[id]; obj != nil && obj.Pkg() != nil && (obj.Pkg().Name() == kitName || obj.Pkg().Path() == settings.Of(b.Pass).Helper) {
				return true
			}
		}
	}
	return false
}

// Std is Kit for a package of the standard library: Std(pos, "net/http", "DefaultClient").
func (b *Builder) Std(pos token.Pos, importPath, member string) string {
	return b.qualified(pos, importPath, path.Base(importPath), member)
}

// Member is Kit for any package that the module has.
func (b *Builder) Member(pos token.Pos, pkg *types.Package, member string) string {
	return b.qualified(pos, pkg.Path(), pkg.Name(), member)
}

// qualified uses an import that the file has, unless it is hidden at pos. The name of
// a new one is free throughout the file, so that every fix adds it by the same edit.
func (b *Builder) qualified(pos token.Pos, importPath, pkgName, member string) string {
	for _, spec := range b.File.Imports {
		name := b.Info.PkgNameOf(spec)
		switch {
		case pathOf(spec) != importPath || name == nil:
		case name.Name() == ".":
			if obj := b.Lookup(pos, member); obj != nil && obj.Pkg() == name.Imported() {
				return member
			}
		case b.Lookup(pos, name.Name()) == types.Object(name):
			return name.Name() + "." + member
		}
	}
	name := b.Unused(b.File, pkgName)
	spec := strconv.Quote(importPath)
	if name != path.Base(importPath) {
		spec = name + " " + spec
	}
	b.addImport(importPath, spec)
	return name + "." + member
}

func (b *Builder) addImport(importPath, spec string) {
	var last, block *ast.GenDecl
	for _, decl := range b.File.Decls {
		if d, ok := decl.(*ast.GenDecl); ok && d.Tok == token.IMPORT {
			if last = d; block == nil && len(d.Specs) > 0 && d.Rparen.IsValid() && b.beginsLine(d.Specs[0].Pos()) && b.beginsLine(d.Rparen) {
				block = d
			}
		}
	}
	switch {
	case block != nil:
		b.addToBlock(block, importPath, spec)
	case last != nil:
		b.addDeclaration(last.End(), "\nimport "+spec)
	default:
		b.addDeclaration(b.File.Name.End(), "\n\nimport "+spec)
	}
}

func (b *Builder) addDeclaration(after token.Pos, text string) {
	if b.endsLine(after) {
		after = b.LineEnd(after)
	}
	b.Insert(after, text)
}

// addToBlock puts an import in order among those most like it, or in a group of its own.
func (b *Builder) addToBlock(block *ast.GenDecl, importPath, spec string) {
	indent := b.Indent(block.Specs[0].Pos())
	likeness := func(group []*ast.ImportSpec) (most int) {
		for _, other := range group {
			most = max(most, b.likeness(importPath, pathOf(other)))
		}
		return most
	}
	group := slices.MaxFunc(b.groups(block), func(x, y []*ast.ImportSpec) int { return cmp.Compare(likeness(x), likeness(y)) })
	later := slices.IndexFunc(group, func(other *ast.ImportSpec) bool { return pathOf(other) > importPath })
	switch {
	case likeness(group) == 0 && b.isStd(importPath):
		b.Insert(b.LineStart(startOf(block.Specs[0].(*ast.ImportSpec))), indent+spec+"\n\n")
	case likeness(group) == 0:
		b.Insert(b.LineStart(block.Rparen), "\n"+indent+spec+"\n")
	case later >= 0:
		b.Insert(b.LineStart(startOf(group[later])), indent+spec+"\n")
	default:
		b.Insert(b.LineEnd(group[len(group)-1].End()), "\n"+indent+spec)
	}
}

// groups splits a block into the runs of adjacent lines that gofmt sorts.
func (b *Builder) groups(block *ast.GenDecl) (groups [][]*ast.ImportSpec) {
	for i, spec := range block.Specs {
		if i == 0 || strings.Count(b.Between(block.Specs[i-1].End(), spec.Pos()), "\n") > 1 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], spec.(*ast.ImportSpec))
	}
	return groups
}

// likeness is 0 for imports that do not belong in one group, and grows with how well they do.
func (b *Builder) likeness(x, y string) int {
	switch {
	case b.isStd(x) != b.isStd(y):
		return 0
	case b.inModule(x) != b.inModule(y):
		return 1
	}
	return 2
}

func (b *Builder) isStd(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".") && !b.inModule(importPath)
}

func (b *Builder) inModule(importPath string) bool {
	return b.Pass.Module != nil && strings.HasPrefix(importPath+"/", b.Pass.Module.Path+"/")
}

func startOf(spec *ast.ImportSpec) token.Pos {
	if spec.Doc != nil {
		return spec.Doc.Pos()
	}
	return spec.Pos()
}

func pathOf(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }
