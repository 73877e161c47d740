// Package carry declares a value once for each run of a retry, and gets it to a place within the attempts.
package carry

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// A Route leads from the start of a retry to a site that each attempt passes once.
type Route struct {
	// Start is the statement before which the retry has not begun. It is nil if the retry is a declared function that calls itself.
	Start ast.Stmt
	// Cycle is the loop, its label, the callback or the function that runs for each attempt.
	Cycle ast.Node
	// Bypass is the call that makes the first attempt before the loop, if that attempt does not pass the site.
	Bypass *ast.CallExpr

	b     *edit.Builder
	retry *retry.Retry
	path  []*engine.Site
	frame int           // the index in path of the function that holds the cycle
	first *ast.CallExpr // that makes a first attempt before the loop
	hops  []hop         // innermost first
}

// To returns the route to a site. It returns nil if the route leaves what the fix can
// edit, or if one value might reach the site for two operations.
func To(b *edit.Builder, retry *retry.Retry, site *engine.Site) *Route {
	r := &Route{b: b, retry: retry, path: site.Path(), frame: len(retry.Site.Path()) - 1}
	if !retry.Single() || len(r.path) <= r.frame || !r.path[r.frame].Caller.Same(retry.Site.Caller) {
		return nil
	}
	first, direct, exists := b.FirstAttempt(retry)
	deeper := len(r.path) > r.frame+1
	if exists && (first == nil || direct && deeper) {
		return nil // only a call beside the loop can see the value
	}
	if r.first = first; !deeper {
		r.Bypass = first
	}
	if !r.climb(len(r.path) - 1) {
		return nil
	}
	return r
}

// Direct reports whether the site can see a variable that is declared at the start.
func (r *Route) Direct() bool { return len(r.hops) == 0 }

// climb finds the way to path[i], from the inside out.
func (r *Route) climb(i int) bool {
	site := r.path[i]
	nodes := r.b.Path(r.b.PosAt(site))
	switch body := r.bodyOf(nodes); {
	case body == nil || i < r.frame:
		return false
	case i == r.frame:
		return r.startInFrame(nodes)
	case site.Loops() > 0:
		return false
	case site.Func.IsLiteral():
		if r.addClosure(body, r.callsTo(i)) {
			return r.climb(i - 1)
		}
		return r.leaveLiteral(i, body)
	default:
		decl, ok := body.(*ast.FuncDecl)
		return ok && r.addHop(decl, r.callsTo(i)) && r.climb(i-1)
	}
}

// bodyOf returns the innermost node that runs as a function: a declaration, a literal, or a range over a function.
func (r *Route) bodyOf(nodes []ast.Node) ast.Node {
	for i, node := range nodes {
		switch n := node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return n
		case *ast.RangeStmt:
			if _, ok := r.b.Info.TypeOf(n.X).Underlying().(*types.Signature); ok && i > 0 && nodes[i-1] == n.Body {
				return n
			}
		}
	}
	return nil
}

// callsTo returns the call that leads to the function of path[i], and that of the first attempt if it does the same.
func (r *Route) callsTo(i int) []*ast.CallExpr {
	calls := []*ast.CallExpr{r.b.CallAt(r.path[i-1])}
	if i-1 == r.frame && r.first != nil {
		calls = append(calls, r.first)
	}
	return calls
}

// startInFrame finds the start of the retry in the function that holds the cycle, given the nodes around the attempt.
func (r *Route) startInFrame(nodes []ast.Node) bool {
	if len(r.retry.Recursions) > 0 {
		return r.path[r.frame].Loops() == 0 && r.startRecursion(r.bodyOf(nodes))
	}
	head := r.b.Path(r.b.PosAt(r.retry.Site))
	if r.Cycle = r.loop(); r.Cycle == nil {
		return false
	}
	r.Start = edit.Statement(head)
	if r.first != nil {
		r.Start = r.before(r.Start, r.first.Lparen)
	}
	return r.Start != nil && r.once(r.frame)
}

// loop returns the for statement or the label at the head of the retry, or nil.
func (r *Route) loop() ast.Node {
	pos := r.b.PosAt(r.retry.Site)
	for _, node := range r.b.Path(pos) {
		if _, isLabel := node.(*ast.LabeledStmt); node.Pos() == pos && (isLabel || isLoop(node)) {
			return node
		}
	}
	return nil
}

// before returns the statement that holds pos, in the innermost block that holds stmt too, or nil if a loop stands between.
func (r *Route) before(stmt ast.Stmt, pos token.Pos) ast.Stmt {
	for _, node := range r.b.PathTo(stmt)[1:] {
		if isLoop(node) {
			break
		}
		for _, sibling := range edit.Statements(node) {
			if edit.Contains(sibling, pos) && !r.loopBetween(sibling, pos) {
				return edit.Statement(r.b.PathTo(sibling))
			}
		}
	}
	return nil
}

// once reports whether no loop but the retry's own stands between the start and path[k], in the start's function.
func (r *Route) once(k int) bool {
	return !r.loopBetween(r.Start, r.b.PosAt(r.path[k]))
}

func (r *Route) loopBetween(start ast.Stmt, pos token.Pos) bool {
	own := r.loop()
	return slices.ContainsFunc(r.b.Path(pos), func(node ast.Node) bool {
		return isLoop(node) && node.Pos() >= start.Pos() && node != own && node != r.Cycle
	})
}

func isLoop(node ast.Node) bool { return syntax.LoopBody(node) != nil }
