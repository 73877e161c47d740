package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/retrylint/retrylint/internal/finding"
)

// Fresh returns base, or base and a number, as a name to declare in the function that holds pos.
// It hides no name that the function uses, and differs from what the rule's other fixes there
// are given. Two rules must not use one base.
func (b *Builder) Fresh(pos token.Pos, base string) string {
	path := b.Path(pos)
	if len(path) < 2 {
		b.Spoil()
		return base
	}
	decl := path[len(path)-2]
	return b.unused(decl, base, b.rank(decl))
}

// Unused is Fresh for a name that all fixes share, such as that of a parameter which each of them adds.
func (b *Builder) Unused(scope ast.Node, base string) string { return b.unused(scope, base, 0) }

func (b *Builder) unused(scope ast.Node, base string, skip int) string {
	used := b.namesIn(scope)
	for n := 1; ; n++ {
		if name := numbered(base, n); !used[name] && !b.isGlobal(name) {
			if skip == 0 {
				return name
			}
			skip--
		}
	}
}

// Lookup returns what a name means at a position, or nil.
func (b *Builder) Lookup(pos token.Pos, name string) types.Object {
	scope := b.Info.Scopes[b.File]
	if inner := scope.Innermost(pos); inner != nil {
		scope = inner
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// rank counts the earlier faults of the same kind whose fixes may declare a name in decl.
func (b *Builder) rank(decl ast.Node) (earlier int) {
	if b.faults == nil {
		b.faults = map[ast.Node][]*finding.Fault{}
		for f := range b.model().Of(b.fault.Rule) {
			at := declAt(b.File, f.Pos())
			b.faults[at] = append(b.faults[at], f)
			if f.Retry != nil {
				if holder := declAt(b.File, b.PosAt(f.Retry.Site)); holder != at {
					b.faults[holder] = append(b.faults[holder], f)
				}
			}
		}
	}
	for _, f := range b.faults[decl] {
		if f.Pos() < b.fault.Pos() {
			earlier++
		}
	}
	return earlier
}

// namesIn returns the names that a node declares or uses, other than those of fields and methods.
func (b *Builder) namesIn(root ast.Node) map[string]bool {
	if names := b.names[root]; names != nil {
		return names
	}
	names := map[string]bool{}
	b.names[root] = names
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

// isGlobal reports whether a name is declared in the package, the file or the universe.
func (b *Builder) isGlobal(name string) bool {
	_, obj := b.Info.Scopes[b.File].LookupParent(name, token.NoPos)
	return obj != nil
}

func numbered(base string, n int) string {
	if n == 1 {
		return base
	}
	return base + strconv.Itoa(n)
}
