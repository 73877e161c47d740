package notimeout

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// clientFixes are by the expression that makes a client. All its findings have the one fix.
type clientFixes map[ast.Expr]*analysis.SuggestedFix

// boundClient edits the place where a fault's client is made, or returns nil.
func boundClient(b *edit.Builder, f *finding.Fault) *analysis.SuggestedFix {
	made := madeAt(b, f)
	if made == nil || !b.Holds(made.Pos()) {
		return nil
	}
	fixes := edit.Index(b.Files, func(*edit.Files) clientFixes { return clientFixes{} })
	if _, tried := fixes[made]; !tried {
		fixes[made] = bound(b, made)
	}
	return fixes[made]
}

// bound gives a client a Timeout if all its sends are brief, and else a bound on progress, which yields to any deadline.
func bound(b *edit.Builder, made ast.Expr) *analysis.SuggestedFix {
	traffic, literal := send.TrafficOf(b.Files), syntax.Literal(made)
	sends, all := traffic.Sends(made)
	sets := func(field string) bool { return literal != nil && syntax.Field(literal, field) != nil }
	if sets("Timeout") || b.Mentions(b.PathTo(made)[1], "Bounded") || slices.ContainsFunc(sends, func(s *ast.CallExpr) bool { return traffic.IsPatient(s) }) {
		return nil
	}
	if all && len(sends) > 0 && !slices.ContainsFunc(sends, func(s *ast.CallExpr) bool { return !traffic.IsBrief(s) }) {
		setTimeout(b, made)
		return b.Fix(giveTimeout)
	}

	// The bound is a transport, so no code may replace that, or expect it to have its old type.
	expected := traffic.ReadsTransport || (sets("Transport") || isConstructor(b.Info, made)) && (!all || b.Files.Unseen("Transport"))
	if traffic.SetsTransport || expected || !syntax.Is(b.Info.TypeOf(made), syntax.Client) {
		return nil
	}
	if parens, ok := b.PathTo(made)[1].(*ast.ParenExpr); ok {
		b.Unparen(parens)
	}
	b.Wrap(made, b.Kit(made.Pos(), "Bounded")+"(", ")")
	return b.Fix(boundStall)
}

// setTimeout gives the client that an expression makes a Timeout.
func setTimeout(b *edit.Builder, made ast.Expr) {
	timeout := send.Timeout(b, made.Pos())
	switch assignment, _ := edit.Statement(b.PathTo(made)).(*ast.AssignStmt); {
	case syntax.Literal(made) != nil:
		b.AddField(syntax.Literal(made), "Timeout", timeout)
	case !isConstructor(b.Info, made):
		b.Replace(made, "&"+b.Std(made.Pos(), "net/http", "Client")+"{Timeout: "+timeout+"}")
	case assignment != nil && assignment.Rhs[0] == made && syntax.Is(b.Info.TypeOf(assignment.Lhs[0]), syntax.Client):
		b.InsertAfter(assignment, b.Text(assignment.Lhs[0])+".Timeout = "+timeout)
	default:
		b.Spoil()
	}
}

// isConstructor reports whether an expression is a call of a function that returns a client.
func isConstructor(info *types.Info, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && syntax.Callee(info, call) != "" && syntax.Is(info.TypeOf(call), syntax.Client)
}

// madeAt returns the literal, the call of new or that of another package's constructor that makes a fault's client,
// or the one place where the package picks http.DefaultClient for it. Else it returns nil.
func madeAt(b *edit.Builder, f *finding.Fault) ast.Expr {
	if f.Request.DefaultClient {
		picks := send.TrafficOf(b.Files).Defaults
		if len(picks) != 1 || send.KeepsDefault(b) || !isStored(b, picks[0]) || send.ByDefault(b, b.CallAt(f.At)) {
			return nil
		}
		return picks[0]
	}
	if made := f.Request.Client; made != nil && !b.Files.PosOf(made).IsValid() {
		if call := b.CallAt(made.Caller); call != nil && isConstructor(b.Info, call) {
			return call
		}
	}
	var found []ast.Expr
	pos := b.PosAt(f.Request.Client)
	for _, node := range b.Path(pos) {
		if e, ok := node.(ast.Expr); ok && makesClient(b.Info, e) {
			return withAddress(b, e)
		}
		if spec, ok := node.(*ast.ValueSpec); ok {
			found = spec.Values
			break
		} else if assignment, ok := node.(*ast.AssignStmt); ok {
			found = assignment.Rhs
			break
		}
	}
	if len(found) == 1 && makesClient(b.Info, found[0]) {
		return found[0]
	}
	return nil
}

func makesClient(info *types.Info, e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		return types.ExprString(call.Fun) == "new" && syntax.Is(info.TypeOf(e), syntax.Client)
	}
	literal := syntax.Literal(e)
	return literal != nil && literal.Type != nil && syntax.Is(info.TypeOf(literal), "net/http.Client")
}

func withAddress(b *edit.Builder, e ast.Expr) ast.Expr {
	if address, ok := b.PathTo(e)[1].(*ast.UnaryExpr); ok && address.Op == token.AND {
		return address
	}
	return e
}

// isStored reports whether an expression is a value that is handed on, and is neither set nor compared.
func isStored(b *edit.Builder, e ast.Expr) bool {
	switch user := b.PathTo(e)[1].(type) {
	case *ast.AssignStmt:
		return e.Pos() > user.TokPos
	case *ast.KeyValueExpr, *ast.ValueSpec, *ast.ReturnStmt, *ast.CallExpr:
		return true
	}
	return false
}
