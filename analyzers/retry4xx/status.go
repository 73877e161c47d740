package retry4xx

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/cycle"
)

// A status tells how a cycle can learn the status of its last attempt.
type status struct {
	from *types.Var // a response, a status code or an error

	// If the error's own type holds the status: a new variable of that type, and the field.
	typed, field string
}

func (st *status) visible(c *cycle.Cycle, pos token.Pos) bool { return c.Sees(pos, st.from) }

// spell returns the status as an expression at a position, and what must hold for that to be evaluated.
func (st *status) spell(c *cycle.Cycle, pos token.Pos) (code string, given condition) {
	switch name := st.from.Name(); {
	case st.typed != "":
		return st.typed + "." + st.field, condition{c.Std(pos, "errors", "As") + "(" + name + ", &" + st.typed + ")"}
	case cycle.Is(st.from.Type(), cycle.Error):
		return c.Kit(pos, "StatusOf") + "(" + name + ")", nil
	case !cycle.Is(st.from.Type(), cycle.Response):
		return name, nil
	case c.Dereferenced(pos, st.from):
		return name + ".StatusCode", nil
	default:
		return name + ".StatusCode", condition{name + " != nil"}
	}
}

// findStatus returns the plainest way to the status, or nil if there is none.
func (s stopper) findStatus() *status {
	results := s.Results()
	for i, v := range results {
		if v == nil {
			continue
		}
		sources := s.sources(i)
		isNil := func(src source) bool { return s.Pass.TypesInfo.Types[src.expr].IsNil() }
		notCode := func(src source) bool { return !s.isStatusCode(src.expr) }
		switch {
		case len(sources) == 0:
		case cycle.Is(v.Type(), cycle.Response) && !slices.ContainsFunc(sources, isNil), !slices.ContainsFunc(sources, notCode):
			return &status{from: v}
		case cycle.Is(v.Type(), cycle.Error):
			if st := s.fromType(v, sources); st != nil {
				return st
			}
			if s.note(sources) {
				return &status{from: v}
			}
		}
	}
	return nil
}

func (s stopper) isStatusCode(e ast.Expr) bool {
	selector, ok := e.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == "StatusCode" && cycle.Is(s.Pass.TypesInfo.TypeOf(selector.X), cycle.Response)
}

// holdsStatus reports whether the cycle stores the status in a variable.
func (s stopper) holdsStatus(v *types.Var) bool {
	return cycle.Has(s.Body, func(assign *ast.AssignStmt) bool {
		return cycle.Variable(s.Pass.TypesInfo, assign.Lhs[0]) == v && s.isStatusCode(assign.Rhs[0])
	})
}
