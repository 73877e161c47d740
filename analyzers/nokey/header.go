package nokey

import (
	"fmt"
	"go/ast"
	"go/types"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// A request is a variable that has just been given a new *http.Request.
type request struct {
	*edit.Builder
	name  *types.Var
	made  *ast.CallExpr
	ready ast.Stmt // after which it can take a header
}

// setHeader sets the key in the outermost function that gets the new request into a variable. It returns nil if there is none.
func setHeader(b *edit.Builder, f *finding.Fault) *edit.Fix {
	for _, site := range f.Request.Made.Path() {
		if req, ok := requestAt(b, site); ok {
			return req.addKey(f, site)
		}
	}
	if req, ok := requestSent(b, f); ok {
		return req.addKey(f, f.Request.Send)
	}
	return nil
}

// addKey gets a key to a site beside the request, and sets the header there.
func (req request) addKey(f *finding.Fault, site *engine.Site) *edit.Fix {
	b := req.Builder
	var tests []string
	if !namesWrite(b, req.made) && !namesWrite(b, b.CallAt(f.Request.Made)) {
		is := func(method string) string {
			return req.name.Name() + ".Method == " + b.Std(req.made.Pos(), "net/http", method)
		}
		tests = append(tests, is("MethodPost")+" || "+is("MethodPatch"))
	}
	switch route := carry.To(b, f.Retry, site); {
	case route != nil && route.Bypass == nil && (!route.Direct() || edit.Contains(route.Cycle, req.made.Pos())):
		name := route.Carry(key(b, f))
		if route.Shared() {
			tests = append(tests, name+` != ""`)
		}
		req.set("", name, tests)
	case req.servesOnly(f):
		req.set(send.Proviso(b, f), send.NewKey(b, req.made.Pos()), tests)
	}
	return b.Fix(title)
}

// requestSent returns a write that a function makes in one of several ways, as it is just before its one send.
func requestSent(b *edit.Builder, f *finding.Fault) (req request, ok bool) {
	call := b.CallAt(f.Request.Send)
	if call == nil {
		return req, false
	}
	req = request{Builder: b, name: syntax.Variable(b.Info, send.Arg(b, call, syntax.Request))}
	above := b.PointBefore(edit.Statement(b.PathTo(call))).Before()
	if req.name == nil || req.name.Kind() != types.LocalVar || len(above) == 0 || !startsNil(b, req.name) {
		return req, false
	}
	req.ready = above[len(above)-1]
	for _, use := range b.Uses(req.name) {
		if use.Pos() > call.End() || b.Scope(use) != b.Scope(call) {
			return req, false
		}
		if assignment, ok := b.PathTo(use)[1].(*ast.AssignStmt); ok {
			req.made, _ = assignment.Rhs[0].(*ast.CallExpr)
			if !namesWrite(b, req.made) || !strings.HasPrefix(syntax.Callee(b.Info, req.made), "net/http.NewRequest") {
				return req, false
			}
		}
	}
	return req, req.made != nil && req.ownsHeaders()
}

// startsNil reports whether a variable is declared with no value.
func startsNil(b *edit.Builder, v *types.Var) bool {
	spec, ok := b.Files.Path(v.Pos())[1].(*ast.ValueSpec)
	return ok && spec.Values == nil
}

// requestAt returns the request that the call at a site makes, if nothing else there decides its headers.
func requestAt(b *edit.Builder, site *engine.Site) (req request, ok bool) {
	req = request{Builder: b, made: b.CallAt(site)}
	if req.made == nil {
		return req, false
	}
	assignment, ok := edit.Statement(b.PathTo(req.made)).(*ast.AssignStmt)
	if !ok || assignment.Rhs[0] != ast.Expr(req.made) {
		return req, false
	}
	req.name, req.ready = syntax.Variable(b.Info, assignment.Lhs[0]), assignment
	if req.name == nil || req.name.Kind() != types.LocalVar || !syntax.Is(req.name.Type(), syntax.Request) || !req.isSole() || !req.ownsHeaders() {
		return req, false
	}
	rest := b.PointBefore(assignment).After()[1:]
	if err := assignment.Lhs[len(assignment.Lhs)-1]; len(assignment.Lhs) > 1 && b.Text(err) != "_" {
		switch {
		case len(rest) > 0 && syntax.LeavesIf(rest[0], b.Text(err)+" != nil"):
			req.ready, rest = rest[0], rest[1:]
		case len(rest) == 0 || !req.isReadBy(rest[0]):
			return req, false
		}
	}
	for ; len(rest) > 0 && strings.HasPrefix(b.Text(rest[0]), req.name.Name()+`.Header.Set("`); rest = rest[1:] {
		req.ready = rest[0]
	}
	return req, true
}

// isSole reports whether the function makes no other request in the same way.
func (req request) isSole() bool {
	callee := syntax.Callee(req.Info, req.made)
	for node := range ast.Preorder(req.Files.DeclAt(req.made.Pos())) {
		if call, ok := node.(*ast.CallExpr); ok && call != req.made && syntax.Callee(req.Info, call) == callee && callee != "" {
			return false
		}
	}
	return true
}

// ownsHeaders reports whether the function knows nothing of keys, and neither is given the request's headers nor replaces them.
func (req request) ownsHeaders() bool {
	for param := range req.Info.TypeOf(req.made.Fun).Underlying().(*types.Signature).Params().Variables() {
		if typ := param.Type().Underlying(); strings.HasPrefix(typ.String(), "map[string]") || strings.HasPrefix(typ.String(), "[]") && typ.String() != "[]byte" {
			return false
		}
	}
	for node := range ast.Preorder(req.Files.DeclAt(req.made.Pos())) {
		if assignment, ok := node.(*ast.AssignStmt); ok && strings.HasSuffix(req.Text(assignment.Lhs[0]), ".Header") {
			return false
		}
		if e, ok := node.(ast.Expr); ok && strings.Contains(strings.ToLower(syntax.String(req.Info, e)), "idempoten") {
			return false
		}
	}
	return true
}

// isReadBy reports whether a statement is a call that reads a field of the request, and so takes it not to be nil.
func (req request) isReadBy(stmt ast.Stmt) bool {
	_, calls := stmt.(*ast.ExprStmt)
	return calls && syntax.Has(stmt, func(field *ast.SelectorExpr) bool { return syntax.Variable(req.Info, field.X) == req.name })
}

// namesWrite reports whether a call is given POST or PATCH as a constant.
func namesWrite(b *edit.Builder, call *ast.CallExpr) bool {
	return call != nil && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		method := syntax.String(b.Info, arg)
		return method == http.MethodPost || method == http.MethodPatch
	})
}

// servesOnly reports whether the request is made once before one run of the retry, which serves no other requests.
func (req request) servesOnly(f *finding.Fault) bool {
	fn := syntax.FuncAt(req.Info, req.PathTo(req.made))
	var start ast.Stmt
	for site := range f.Retry.Site.Stack() {
		if pos := req.PosAt(site); edit.Contains(fn.Node, pos) {
			start = edit.Statement(req.Path(pos))
			break
		}
		// A retry in another function must be this caller's alone, unless the finding is.
		if decl, ok := req.Files.DeclAt(req.PosAt(site)).(*ast.FuncDecl); !edit.Contains(fn.Node, f.Pos()) && (!ok || !req.hasOneCaller(decl)) {
			return false
		}
	}
	return start != nil && req.ready.End() < start.Pos() && req.Scope(start) == req.Scope(req.ready) &&
		!slices.ContainsFunc(req.Uses(req.name), func(use *ast.Ident) bool { return use.Pos() > start.End() })
}

func (req request) hasOneCaller(decl *ast.FuncDecl) bool {
	outside := slices.DeleteFunc(req.Uses(req.Info.Defs[decl.Name]), func(use *ast.Ident) bool { return edit.Contains(decl, use.Pos()) })
	return !decl.Name.IsExported() && len(outside) == 1
}

// set adds the header, if some tests hold. Under its usual spelling, net/http would take the request for one that is safe
// to repeat, and send it again for each idle connection that breaks. A server that ignores keys would apply them all.
func (req request) set(comment, key string, tests []string) {
	code := fmt.Sprintf(`%s.Header["idempotency-key"] = []string{%s} // lower case, or net/http would resend the request by itself`, req.name.Name(), key)
	if len(tests) > 1 {
		tests[0] = "(" + tests[0] + ")"
	}
	if len(tests) > 0 {
		code = cycle.If(strings.Join(tests, " && "), code)
	}
	req.InsertAfter(req.ready, strings.TrimPrefix(comment+"\n"+code, "\n"))
}
