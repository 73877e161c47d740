package remedy

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/library"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// Replayed reports whether a fault is in code that a framework runs again from its history, or in a retry that
// such code starts. No fix is safe there: the clock and random numbers are barred, and so is any change to the order of its calls.
func Replayed(b *edit.Builder, f *finding.Fault) bool {
	replayed := func(name string) bool {
		path, member := ir.Split(name)
		row, known := library.Find(path)
		return known && row.Among(row.Replayed, member)
	}
	for _, node := range b.Path(f.Pos()) {
		if fn, ok := node.(*ast.FuncDecl); ok && mentionsType(b.Info, fn, replayed) {
			return true
		}
	}
	return f.Retry != nil && f.Retry.Site.Innermost(func(s *engine.Site) bool {
		return slices.ContainsFunc(s.Func.Params, func(t ir.Type) bool { return replayed(t.Name) })
	}) != nil
}

// mentionsType reports whether a function names anything whose type passes a test.
func mentionsType(info *types.Info, fn *ast.FuncDecl, passes func(name string) bool) bool {
	for node := range ast.Preorder(fn) {
		if id, ok := node.(*ast.Ident); ok {
			if named := namedOf(info.TypeOf(id)); named != nil && named.Obj().Pkg() != nil && passes(ir.Qualify(named.Obj().Pkg().Path(), named.Obj().Name())) {
				return true
			}
		}
	}
	return false
}
