package notimeout

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// A client is the one that a fault's request is sent through, and what else the package sends through it.
type client struct {
	made  ast.Expr
	sends []*ast.CallExpr
	all   bool // it has no use but those sends
}

// clientOf returns a fault's client, if the fix can edit the place where that is made and no long poll shares it.
func clientOf(b *edit.Builder, f *finding.Fault) (c client, ok bool) {
	if c.made = madeAt(b, f); c.made == nil || !b.Holds(c.made.Pos()) || c.sets("Timeout") {
		return c, false
	}
	traffic := send.TrafficOf(b.Files)
	c.sends, c.all = traffic.Sends(c.made)
	return c, !slices.ContainsFunc(c.sends, func(s *ast.CallExpr) bool { return traffic.IsPatient(s) })
}

func (c client) sets(field string) bool {
	literal := syntax.Literal(c.made)
	return literal != nil && syntax.Field(literal, field) != nil
}

// limitClient gives a client a Timeout, if all its replies are read whole.
func limitClient(b *edit.Builder, f *finding.Fault) *edit.Fix {
	c, ok := clientOf(b, f)
	if !ok || !c.all || len(c.sends) == 0 || !retry.Every(c.sends, send.TrafficOf(b.Files).IsBrief) {
		return nil
	}
	setTimeout(b, c.made, send.LimitFor(b, c.made, c.sends...).Spell(b, c.made.Pos()))
	return b.Fix(giveTimeout)
}

// watchClient has each call of a client fail if it makes no progress.
func watchClient(b *edit.Builder, f *finding.Fault) *edit.Fix {
	c, ok := clientOf(b, f)
	if !ok || !syntax.Is(b.Info.TypeOf(c.made), syntax.Client) {
		return nil
	}
	// The bound is a transport, so no code may replace that, or expect it to have its old type.
	traffic := send.TrafficOf(b.Files)
	hasOwn := c.sets("Transport") || isConstructor(b.Info, c.made)
	if traffic.SetsTransport || traffic.ReadsTransport || hasOwn && (!c.all || b.Files.Unseen("Transport")) {
		return nil
	}
	if parens, ok := b.PathTo(c.made)[1].(*ast.ParenExpr); ok {
		b.Unparen(parens)
	}
	b.Wrap(c.made, send.Bounded(b, c.made.Pos())+"(", ")")
	return b.Fix(boundStall)
}

// setTimeout gives the client that an expression makes a Timeout.
func setTimeout(b *edit.Builder, made ast.Expr, timeout string) {
	switch assignment, _ := edit.Statement(b.PathTo(made)).(*ast.AssignStmt); {
	case syntax.Literal(made) != nil:
		b.AddField(syntax.Literal(made), "Timeout", timeout)
	case !isConstructor(b.Info, made):
		fields := "Timeout: " + timeout
		if _, inFunc := b.Files.DeclAt(made.Pos()).(*ast.FuncDecl); inFunc && isDefaultOfLibrary(b, made) {
			fields = "Transport: " + b.Text(made) + ".Transport, " + fields
		}
		b.Replace(made, "&"+b.Std(made.Pos(), "net/http", "Client")+"{"+fields+"}")
	case assignment != nil && assignment.Rhs[0] == made && syntax.Is(b.Info.TypeOf(assignment.Lhs[0]), syntax.Client):
		b.InsertAfter(assignment, b.Text(assignment.Lhs[0])+".Timeout = "+timeout)
	default:
		b.Spoil()
	}
}

// isDefaultOfLibrary reports whether an expression is http.DefaultClient, in a package whose importers may have given that a transport.
func isDefaultOfLibrary(b *edit.Builder, e ast.Expr) bool {
	return syntax.Variable(b.Info, e) != nil && b.Pass.Pkg.Name() != "main"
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
