package notimeout

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// setDeadline gives the call of a gRPC stub a context with a deadline.
func setDeadline(b *edit.Builder, call *ast.CallExpr) *edit.Fix {
	if !isStub(b, call) || !send.TrafficOf(b.Files).IsQuick(call) {
		return nil
	}
	send.GiveDeadline(b, call, "call", send.LimitFor(b, call, call))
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
	if req == nil || syntax.Root(req) == nil || f.At.Instr != f.Request.Send.Instr || !send.StartsWith(stmt, call) {
		return nil
	}
	// In a loop the deferred calls would pile up. And a limit of the client's own, which a caller may have set, would be overridden.
	if syntax.LoopBody(b.Scope(stmt)) != nil || !send.TrafficOf(b.Files).IsBrief(call) || b.Files.MaySendForCaller(f) {
		return nil
	}
	if send.YieldsStream(syntax.FuncAt(b.Info, b.PathTo(call)).Signature) {
		return nil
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
