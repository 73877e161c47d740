package edit

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// PosAt returns the position of a site, or NoPos if it is not in the file.
func (b *Builder) PosAt(site *engine.Site) token.Pos {
	if pos := b.model().PosOf(site); b.Holds(pos) {
		return pos
	}
	return token.NoPos
}

// CallAt returns the call at a site, or nil if the file has none there.
func (b *Builder) CallAt(site *engine.Site) *ast.CallExpr { return b.Call(b.PosAt(site)) }

func (b *Builder) model() *finding.Result { return b.Pass.ResultOf[finding.Analyzer].(*finding.Result) }

// Contains reports whether a position is within a node.
func Contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// Finds reports whether the package has a fault that passes a test.
func (b *Builder) Finds(holds func(*finding.Fault) bool) bool {
	return slices.ContainsFunc(b.model().Faults, holds)
}

// HasFault reports whether the cycle of a retry has a fault of one of some kinds, for any operation or caller.
func (b *Builder) HasFault(retry *retry.Retry, kinds ...string) bool {
	return b.Finds(func(f *finding.Fault) bool {
		return slices.Contains(kinds, f.Rule) && f.Retry != nil && f.Retry.Site.Source == retry.Site.Source
	})
}

// Echo returns the call that makes a retry's attempt in the same words, in the statements that
// declare and assign just before its loop, or in the loop's header. It returns nil if there is none.
func (b *Builder) Echo(retry *retry.Retry, attempt *ast.CallExpr) *ast.CallExpr {
	start := Statement(b.Path(b.PosAt(retry.Site)))
	loop, ok := syntax.Unlabelled(start).(*ast.ForStmt)
	if !ok || attempt == nil {
		return nil
	}
	for _, stmt := range slices.Backward(append(slices.Clip(b.PointBefore(start).Before()), loop.Init)) {
		switch s := stmt.(type) {
		case nil, *ast.DeclStmt:
		case *ast.AssignStmt:
			if call, ok := s.Rhs[0].(*ast.CallExpr); ok && call != attempt && b.Text(call) == b.Text(attempt) {
				return call
			}
		default:
			return nil
		}
	}
	return nil
}
