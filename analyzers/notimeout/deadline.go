package notimeout

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// setDeadline gives the call of a gRPC stub a context with a deadline. Only one that can
// never end is replaced: a context that is handed in may have a caller's later deadline.
func setDeadline(b *edit.Builder, call *ast.CallExpr) *edit.Fix {
	endless, stmt := send.Arg(b, call, syntax.Context), edit.Statement(b.PathTo(call))
	if endless == nil || !isStub(b, call) || !neverEnds(b, endless) || !send.TrafficOf(b.Files).IsQuick(call) || !startsWith(b, stmt, call) {
		return nil
	}
	pos := stmt.Pos()
	ctx, cancel := b.Fresh(pos, "callCtx"), b.Fresh(pos, "cancelCall")
	code := fmt.Sprintf("%s, %s := %s(%s, %s)", ctx, cancel, b.Std(pos, "context", "WithTimeout"), b.Text(endless), edit.Tight(send.LimitFor(b, call, call).Spell(b, pos)))
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.ExprStmt:
		b.InsertAfter(stmt, cancel+"()")
	default:
		if syntax.LoopBody(b.Scope(stmt)) != nil {
			return nil // the deferred calls would pile up
		}
		code += "\ndefer " + cancel + "()"
	}
	b.Declare(stmt, code)
	b.Replace(endless, ctx)
	return b.Fix("Give the call a deadline")
}

// limitRequest gives one request a deadline, where its reply is read whole before the function returns:
//
//	ctx, cancel := context.WithTimeout(req.Context(), 30*time.Second)
//	defer cancel()
//	resp, err := client.Do(req.WithContext(ctx))
func limitRequest(b *edit.Builder, f *finding.Fault) *edit.Fix {
	call := b.CallAt(f.At)
	req, stmt := send.Arg(b, call, syntax.Request), edit.Statement(b.PathTo(call))
	if req == nil || syntax.Root(req) == nil || f.At.Instr != f.Request.Send.Instr || !startsWith(b, stmt, call) {
		return nil
	}
	// In a loop the deferred calls would pile up. And a limit of the client's own, which a caller may have set, would be overridden.
	if syntax.LoopBody(b.Scope(stmt)) != nil || !send.TrafficOf(b.Files).IsBrief(call) || b.Files.MaySendForCaller(f) {
		return nil
	}
	for result := range syntax.FuncAt(b.Info, b.PathTo(call)).Signature.Results().Variables() {
		if syntax.Is(result.Type(), syntax.Response) || strings.HasPrefix(result.Type().String(), "io.") {
			return nil
		}
	}
	pos := stmt.Pos()
	ctx, cancel := b.Fresh(pos, "reqCtx"), b.Fresh(pos, "cancelReq")
	limit := edit.Tight(send.LimitFor(b, call, call).Spell(b, pos))
	b.Declare(stmt, fmt.Sprintf("%s, %s := %s(%s.Context(), %s)\ndefer %[2]s()", ctx, cancel, b.Std(pos, "context", "WithTimeout"), b.Text(req), limit))
	b.Insert(req.End(), ".WithContext("+ctx+")")
	return b.Fix("Give the request a deadline")
}

// isStub reports whether a call is that of a generated method, and not of code that may go on to use the context.
func isStub(b *edit.Builder, call *ast.CallExpr) bool {
	signature := b.Info.TypeOf(call.Fun).Underlying().(*types.Signature)
	params := signature.Params()
	return signature.Variadic() && strings.HasSuffix(params.At(params.Len()-1).Type().String(), "google.golang.org/grpc.CallOption")
}

// neverEnds reports whether a context is the background, or a local variable that is nothing else.
func neverEnds(b *edit.Builder, ctx ast.Expr) bool {
	v := syntax.Variable(b.Info, ctx)
	if v == nil || v.Kind() != types.LocalVar {
		return syntax.IsBackground(b.Info, ctx)
	}
	definition, ok := b.Files.Path(v.Pos())[1].(*ast.AssignStmt)
	return ok && len(definition.Lhs) == 1 && syntax.IsBackground(b.Info, definition.Rhs[0]) &&
		!slices.ContainsFunc(b.Uses(v), func(use *ast.Ident) bool {
			_, passed := b.PathTo(use)[1].(*ast.CallExpr)
			return !passed
		})
}

// startsWith reports whether a statement on lines of its own makes a call once, at once, and in its own goroutine.
func startsWith(b *edit.Builder, stmt ast.Stmt, call *ast.CallExpr) bool {
	if stmt == nil || b.Between(b.LineStart(stmt.Pos()), stmt.Pos()) != b.Indent(stmt.Pos()) {
		return false
	}
	if check, ok := stmt.(*ast.IfStmt); ok {
		stmt = check.Init
	}
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return s.Rhs[0] == call
	case *ast.ExprStmt:
		return s.X == call
	case *ast.ReturnStmt:
		return s.Results[0] == call
	}
	return false
}
