package edit

import (
	"go/ast"
	"go/token"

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
