package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"strconv"
)

// Fresh returns base, or base and a number, as a name to declare in the function that holds pos.
// It hides no name that the function uses, and differs from what the rule's other fixes there
// are given. Two rules must not use one base.
func (b *Builder) Fresh(pos token.Pos, base string) string {
	decl := b.Files.DeclAt(pos)
	if decl == nil {
		b.Spoil()
		return base
	}
	return b.unused(decl, base, b.rank(decl))
}

// Unused is Fresh for a name that all fixes share, such as that of a parameter which each of them adds.
func (b *Builder) Unused(scope ast.Node, base string) string { return b.unused(scope, base, 0) }

func (b *Builder) unused(scope ast.Node, base string, skip int) string {
	used := b.namesIn(scope)
	for n := 1; ; n++ {
		if name := numbered(base, n); !used[name] && !b.isGlobal(scope, name) {
			if skip == 0 {
				return name
			}
			skip--
		}
	}
}

// HasGo reports whether code at a position may use what came with a version of Go, such as "go1.21".
func (b *Builder) HasGo(pos token.Pos, least string) bool {
	v := b.Info.FileVersions[b.source(pos).File]
	return v == "" || version.Compare(v, least) >= 0
}

// Lookup returns what a name means at a position, or nil.
func (b *Builder) Lookup(pos token.Pos, name string) types.Object {
	scope := b.Info.Scopes[b.source(pos).File]
	if inner := scope.Innermost(pos); inner != nil {
		scope = inner
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// rank counts the earlier faults of the same kind whose fixes may declare a name in decl.
func (b *Builder) rank(decl ast.Decl) (earlier int) {
	for _, f := range Index(b.Files, indexFaults).inDecl[decl] {
		if f.Rule != b.fault.Rule {
			continue
		}
		if f.Pos() == b.fault.Pos() {
			break
		}
		earlier++
	}
	return earlier
}

// namesIn returns the names that a node declares or uses, other than those of fields and methods.
func (b *Builder) namesIn(root ast.Node) map[string]bool {
	if names := b.Files.names[root]; names != nil {
		return names
	}
	names := map[string]bool{}
	b.Files.names[root] = names
	for node := range ast.Preorder(root) {
		if id, ok := node.(*ast.Ident); ok && !isMember(b.Info.ObjectOf(id)) {
			names[id.Name] = true
		}
	}
	return names
}

func isMember(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Var:
		return obj.IsField()
	case *types.Func:
		return obj.Signature().Recv() != nil
	}
	return false
}

// isGlobal reports whether a name is declared in the package, the universe or the file of a node.
func (b *Builder) isGlobal(node ast.Node, name string) bool {
	_, obj := b.Info.Scopes[b.source(node.Pos()).File].LookupParent(name, token.NoPos)
	return obj != nil
}

func numbered(base string, n int) string {
	if n == 1 {
		return base
	}
	return base + strconv.Itoa(n)
}
