package bodyleak

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/verify"
)

var fix = rule.Fixer{Draft: draft, Changes: verify.Details}

// A response is the variable that takes the one which leaks.
type response struct {
	*edit.Builder
	*types.Var
	fn     syntax.Func
	assign *ast.AssignStmt
	fault  *finding.Fault
}

// draft closes the response where nothing can need it any more.
func draft(b *edit.Builder, f *finding.Fault) *edit.Fix {
	call := b.CallAt(f.Where)
	if call == nil {
		return nil
	}
	path := b.PathTo(call)
	assign, ok := path[1].(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 1 {
		return nil
	}
	r := &response{b, syntax.Variable(b.Info, assign.Lhs[0]), syntax.FuncAt(b.Info, path), assign, f}
	if _, named := assign.Lhs[0].(*ast.Ident); !named || r.Var == nil || r.Name() == "_" || !syntax.Is(r.Type(), syntax.Response) {
		return nil
	}
	if !r.close() {
		return nil
	}
	return b.Fix("Close the response")
}

// close reports whether it found a place to close the response.
func (r *response) close() bool {
	c := cycle.Of(r.Builder, r.fault.Retry)
	inCycle := c != nil && c.Node == r.fn.Node
	switch {
	case r.aliased():
		return false
	case !edit.Contains(r.fn.Node, r.Pos()), inCycle && !c.Contains(r.Pos()) && c.Start != nil && r.outlivesTurn(c):
		return r.closeWhenReplaced()
	case inCycle:
		return r.closeAt(c.Stops(c.Under(r.fault.Outcomes...)), c.Contains)
	case r.fault.Where.Func == r.fault.Retry.Site.Func:
		return false
	}
	return r.deferEarly() || r.closeAt(r.returns(), func(token.Pos) bool { return false })
}

// outlivesTurn reports whether the body may be wanted before the next attempt, or after the last.
func (r *response) outlivesTurn(c *cycle.Cycle) bool {
	return r.Kind() != types.LocalVar || c.Loop == nil || slices.ContainsFunc(r.Uses(r.Var), func(use *ast.Ident) bool {
		return use.Pos() < r.assign.Pos() || !c.Contains(use.Pos())
	})
}

func (r *response) closing() string { return r.Name() + ".Body.Close()" }

func (r *response) guarded() string { return cycle.If(r.Name()+" != nil", r.closing()) }

// closeWhenReplaced is for a variable that outlives the turn, since the last response may be wanted.
func (r *response) closeWhenReplaced() bool {
	stmt := edit.Statement(r.PathTo(r.assign))
	if _, labelled := stmt.(*ast.LabeledStmt); labelled || syntax.LoopBody(stmt) != nil || r.fault.Retry.GoesOn() || r.needed(r.assign.Rhs[0]) ||
		r.Parent() == r.Pass.Pkg.Scope() || r.Lookup(stmt.Pos(), r.Name()) != types.Object(r.Var) {
		return false
	}
	r.InsertBefore(stmt, r.guarded())
	return true
}

// closeAt closes the response at some points, unless the rest of the turn needs it.
func (r *response) closeAt(points []edit.Point, inTurn func(token.Pos) bool) bool {
	points = slices.DeleteFunc(points, func(p edit.Point) bool { return p.Pos() < r.assign.End() || r.closedBy(p) })
	// Some other failure may come the same way, with no response.
	broken := cycle.FlowOf(r.fault.Retry, r.fn, known.Refused, known.Reset, known.TimedOut)
	for _, p := range points {
		if r.Lookup(p.Pos(), r.Name()) != types.Object(r.Var) || r.neededAfter(p, inTurn) {
			return false
		}
		if broken.Passes(p) {
			r.InsertLate(p, r.guarded())
		} else {
			r.InsertLate(p, r.closing())
		}
	}
	return len(points) > 0
}

// closedBy reports whether the block of a point has closed the response by then.
func (r *response) closedBy(p edit.Point) bool {
	return slices.ContainsFunc(p.Before(), func(s ast.Stmt) bool { return r.Text(s) == r.closing() })
}

// neededAfter reports whether the body may be read after a point, up to the next jump.
func (r *response) neededAfter(p edit.Point, inTurn func(token.Pos) bool) bool {
	for {
		for _, stmt := range p.After() {
			if r.needed(stmt) {
				return true
			}
			if jump, ok := stmt.(*ast.BranchStmt); ok && (jump.Tok == token.CONTINUE || jump.Tok == token.GOTO) || is[*ast.ReturnStmt](stmt) {
				return false
			}
		}
		outer := edit.Statement(r.PathTo(p.Owner)[1:])
		if outer == nil || !inTurn(outer.Pos()) || outer.Pos() < r.assign.Pos() && syntax.LoopBody(syntax.Unlabelled(outer)) != nil {
			return false
		}
		p = r.PointBefore(outer)
		p.Index++
	}
}

func is[N ast.Node](node ast.Node) bool {
	_, ok := node.(N)
	return ok
}

// returns lists the points before the returns that a function which makes one attempt takes with the response open.
func (r *response) returns() (points []edit.Point) {
	flow := cycle.FlowOf(r.fault.Retry, r.fn, r.fault.Outcomes...)
	for ret := range syntax.Nodes[*ast.ReturnStmt](r.fn.Body) {
		if flow.Runs(ret) {
			if len(ret.Results) == 0 && r.Pos() < r.fn.Body.Pos() {
				return nil // it returns the response itself
			}
			points = append(points, r.PointBefore(ret))
		}
	}
	return points
}

// deferEarly moves a deferred close up, to just after the check of the error.
func (r *response) deferEarly() bool {
	after := r.PointBefore(r.assign).After()
	if len(after) < 3 || after[0] != ast.Stmt(r.assign) || !r.checksError(after[1]) {
		return false
	}
	i := slices.IndexFunc(after, func(s ast.Stmt) bool { return r.Text(s) == "defer "+r.closing() })
	handsOn := func(s ast.Stmt) bool { return syntax.Has(s, func(ret *ast.ReturnStmt) bool { return r.needed(ret) }) }
	if i < 3 || slices.ContainsFunc(after[:i], handsOn) {
		return false
	}
	r.Delete(after[i])
	r.InsertAfter(after[1], r.Text(after[i]))
	return true
}

// checksError reports whether a statement returns if, and only if, the call has failed.
func (r *response) checksError(stmt ast.Stmt) bool {
	check, ok := stmt.(*ast.IfStmt)
	return ok && check.Init == nil && check.Else == nil && r.Text(check.Cond) == r.Text(r.assign.Lhs[len(r.assign.Lhs)-1])+" != nil" &&
		len(check.Body.List) > 0 && is[*ast.ReturnStmt](check.Body.List[len(check.Body.List)-1])
}

// needed reports whether some code may use the body: it does more with the response than test it or read another field.
func (r *response) needed(node ast.Node) bool {
	return slices.ContainsFunc(r.Uses(r.Var), func(use *ast.Ident) bool {
		if !edit.Contains(node, use.Pos()) {
			return false
		}
		parent := r.PathTo(use)[1]
		field, ok := parent.(*ast.SelectorExpr)
		return ok && field.Sel.Name == "Body" || !ok && !is[*ast.BinaryExpr](parent)
	})
}

// aliased reports whether the body may be read under another name: what needs it is given to a variable or a receiver that can hold a reader.
func (r *response) aliased() bool {
	keeps := func(name ast.Expr) bool { return r.Text(name) != "_" && canHoldReader(r.Info.TypeOf(name)) }
	needs := func(e ast.Expr) bool { return r.needed(e) }
	for node := range ast.Preorder(r.fn.Body) {
		var to, from []ast.Expr
		switch n := node.(type) {
		case *ast.AssignStmt:
			to, from = n.Lhs, n.Rhs
		case *ast.ValueSpec:
			for _, name := range n.Names {
				to, from = append(to, name), n.Values
			}
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && r.Info.Selections[method] != nil && r.Info.Types[n].IsVoid() {
				to, from = []ast.Expr{method.X}, n.Args
			}
		}
		if slices.ContainsFunc(from, needs) && slices.ContainsFunc(to, keeps) {
			return true
		}
	}
	return false
}

func canHoldReader(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Slice:
		_, flat := u.Elem().Underlying().(*types.Basic)
		return !flat
	}
	return !syntax.Is(t, syntax.Error)
}
