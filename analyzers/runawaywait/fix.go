package runawaywait

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/verify"
)

var fix = rule.Fixer{Draft: draft, Changes: verify.Waits}

// draft limits the exponent, or the variable that is multiplied.
func draft(b *edit.Builder, f *finding.Fault) *edit.Fix {
	g := grow(f.Retry, f.Outcomes[0])
	if g.Series == nil || !f.At.Same(g.Series.Site) || !hasMin(b, f.Pos()) {
		return nil
	}
	path, last := b.Path(f.Pos()), lastToGrow(g)
	// A limit must not cut the first wait short, or keep the waits from a test that ends the retry.
	if g.Collapse == 0 && g.Waits[0] >= float64(time.Hour) || g.Tested(last) {
		return nil
	}
	if g.Series.Exponents != nil {
		limitExponent(b, path, g.Series.Exponents[min(last, len(g.Series.Exponents)-1)])
	} else {
		limitProduct(b, path, g, last)
	}
	if g.Collapse == 0 {
		b.Provided("no wait need be longer than about an hour") // the code has no ceiling of its own
	}
	return b.Fix("Limit what grows")
}

func hasMin(b *edit.Builder, pos token.Pos) bool {
	_, builtin := b.Lookup(pos, "min").(*types.Builtin)
	return builtin && b.HasGo(pos, "go1.21")
}

// headroom is how far short of an overflow the growth stops. That leaves some ten days, which is above any ceiling.
const headroom = 1e4

// lastToGrow returns the index of the last result that the series may give.
func lastToGrow(g growth) int {
	if g.Collapse == 0 {
		return g.Series.Turn(slices.IndexFunc(g.Waits, func(w float64) bool { return w > float64(time.Hour) }))
	}
	results := g.Series.Results
	return max(0, slices.IndexFunc(results, func(x float64) bool { return x*headroom > results[len(results)-1] }))
}

// limitExponent limits that of the shift or the power at the head of a path.
func limitExponent(b *edit.Builder, path []ast.Node, most float64) {
	var exponent ast.Expr
	switch n := path[0].(type) {
	case *ast.BinaryExpr:
		exponent = n.Y
	case *ast.CallExpr:
		exponent = n.Args[len(n.Args)-1]
	}
	if exponent == nil || most < 1 || math.IsInf(most, 0) {
		return
	}
	limit(b, exponent, strconv.Itoa(int(most)))
}

// limit puts an expression in a call of min. It leaves the rest of its text to other fixes.
func limit(b *edit.Builder, e ast.Expr, most string) {
	if paren, ok := e.(*ast.ParenExpr); ok {
		b.Insert(e.Pos(), "min")
		b.ReplaceRange(paren.Rparen, e.End(), ", "+most+")")
		b.Tighten(paren.X)
		return
	}
	if _, ok := e.(*ast.Ident); ok {
		b.Replace(e, "min("+b.Text(e)+", "+most+")")
		return
	}
	b.Insert(e.Pos(), "min(")
	b.ReplaceRange(e.End()-1, e.End(), b.Between(e.End()-1, e.End())+", "+most+")")
	b.Tighten(e)
}

// limitProduct limits the value that a variable, or the parameter of a recursive call, takes for the next turn.
func limitProduct(b *edit.Builder, path []ast.Node, g growth, last int) {
	ceiling := func(e ast.Expr) string {
		switch {
		case !isDuration(b, e, g, last):
			return strconv.FormatFloat(math.Ceil(g.Series.Results[last]), 'f', 0, 64)
		case g.Collapse > 0:
			return "24*" + b.Std(e.Pos(), "time", "Hour")
		}
		return b.Std(e.Pos(), "time", "Hour")
	}
	for i, node := range path {
		switch n := node.(type) {
		case *ast.CallExpr:
			if !b.Info.Types[n.Fun].IsType() {
				if product, ok := path[i-1].(ast.Expr); ok && callsOwn(b, n, path) && !varies(b, product, "") {
					limit(b, product, ceiling(product))
				}
				return
			}
		case *ast.AssignStmt:
			if len(n.Lhs) > 1 || varies(b, n.Rhs[0], b.Text(n.Lhs[0])) {
				return
			}
			variable, operator := b.Text(n.Lhs[0]), operators[n.Tok]
			if operator != "" && syntax.Root(n.Lhs[0]) != nil {
				factor := b.Text(n.Rhs[0])
				if _, compound := n.Rhs[0].(*ast.BinaryExpr); compound {
					factor = "(" + factor + ")"
				}
				b.ReplaceRange(n.TokPos, n.End(), "= "+edit.Loose("min("+variable+operator+factor+", "+ceiling(n.Lhs[0])+")"))
			} else if n.Tok == token.ASSIGN && syntax.Has(n.Rhs[0], func(e ast.Expr) bool { return b.Text(e) == variable }) {
				limit(b, n.Rhs[0], ceiling(n.Lhs[0]))
			}
			return
		case ast.Stmt:
			return
		}
	}
}

var operators = map[token.Token]string{token.MUL_ASSIGN: "*", token.SHL_ASSIGN: "<<", token.ADD_ASSIGN: "+"}

// varies reports whether more than the growing variable may differ from turn to turn in an expression.
// That is likely to be jitter, which a limit on the whole would take away.
func varies(b *edit.Builder, e ast.Expr, growing string) bool {
	return syntax.Has(e, func(call *ast.CallExpr) bool { return !b.Info.Types[call.Fun].IsType() }) ||
		syntax.Has(e, func(id *ast.Ident) bool {
			v := syntax.Variable(b.Info, id)
			return v != nil && v.Kind() == types.LocalVar && id.Name != growing && edit.Contains(b.Scope(e), v.Pos())
		})
}

// isDuration reports whether an expression is a duration in truth, and no bare count of seconds in that type.
func isDuration(b *edit.Builder, e ast.Expr, g growth, last int) bool {
	return syntax.Is(b.Info.TypeOf(e), "time.Duration") && g.Series.Results[last] > float64(time.Minute)
}

// callsOwn reports whether a call is of the function that holds it.
func callsOwn(b *edit.Builder, call *ast.CallExpr, path []ast.Node) bool {
	decl := edit.Innermost[*ast.FuncDecl](path)
	return decl != nil && syntax.Has(call.Fun, func(id *ast.Ident) bool { return b.Info.Uses[id] == b.Info.Defs[decl.Name] })
}
