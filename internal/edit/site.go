package edit

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/model"
)

// PosAt returns the position of a site, or NoPos if it is not in the file.
func (b *Builder) PosAt(site *model.Site) token.Pos {
	if pos := b.model().PosOf(site); b.Holds(pos) {
		return pos
	}
	return token.NoPos
}

// CallAt returns the call at a site, or nil if the file has none there.
func (b *Builder) CallAt(site *model.Site) *ast.CallExpr { return b.Call(b.PosAt(site)) }

func (b *Builder) model() *model.Result { return b.Pass.ResultOf[model.Analyzer].(*model.Result) }

// Contains reports whether a position is within a node.
func Contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// Finds reports whether the package has a fault that passes a test.
func (b *Builder) Finds(holds func(*model.Fault) bool) bool {
	return slices.ContainsFunc(b.model().Faults, holds)
}

// HasFault reports whether the cycle of a retry has a fault of one of some kinds, for any operation or caller.
func (b *Builder) HasFault(retry *model.Retry, kinds ...model.Kind) bool {
	return b.Finds(func(f *model.Fault) bool {
		return slices.Contains(kinds, f.Kind) && f.Retry != nil && f.Retry.Site.Source == retry.Site.Source
	})
}
