package bodyreuse

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/verify"
)

var fix = rule.Fixer{Draft: draft, Changes: verify.Details}

// draft gives each attempt a reader of its own. Only a body that is in memory can have several.
func draft(b *edit.Builder, f *finding.Fault) *edit.Fix {
	if !f.Retry.Request.InMemory {
		return nil
	}
	attempt := f.Retry.Calls()
	if made := madeWithin(f.Request, attempt[0]); made != nil {
		copyReader(b, f, made)
	} else {
		rewindRequest(b, f, attempt)
	}
	return b.Fix("Give each attempt the whole body")
}

// madeWithin returns the calls by which an attempt makes its request, or nil if that is made before the retry.
func madeWithin(req *known.Request, attempt *engine.Site) []*engine.Site {
	made, frame := req.Made.Path(), len(attempt.Path())-1
	if len(made) <= frame || !made[frame].Caller.Same(attempt.Caller) || made[frame].Func != attempt.Func || made[frame].Loops() < attempt.Loops() {
		return nil
	}
	return made[frame:]
}

// rewindRequest mends a retry whose attempts share one request.
func rewindRequest(b *edit.Builder, f *finding.Fault, attempt []*engine.Site) {
	if !f.Request.Rewinds || replacesBody(b, f) {
		return
	}
	for _, site := range attempt {
		if req := send.RequestArg(b, site, f.Request); req != nil {
			wrap(b, req, "Rewound")
			return
		}
	}
}

// replacesBody reports whether code on the request's way sets a Body, which GetBody may then not match.
func replacesBody(b *edit.Builder, f *finding.Fault) bool {
	for _, site := range slices.Concat(f.Request.Made.Path(), f.Request.Send.Path()) {
		decl := edit.Innermost[*ast.FuncDecl](b.Path(b.PosAt(site)))
		if decl == nil {
			continue
		}
		for node := range ast.Preorder(decl) {
			if assignment, ok := node.(*ast.AssignStmt); ok && slices.ContainsFunc(assignment.Lhs, func(target ast.Expr) bool {
				field, ok := target.(*ast.SelectorExpr)
				return ok && field.Sel.Name == "Body" && syntax.Is(b.Info.TypeOf(field.X), syntax.Request)
			}) {
				return true
			}
		}
	}
	return false
}

// copyReader mends a retry whose attempts each make a request from one reader.
func copyReader(b *edit.Builder, f *finding.Fault, made []*engine.Site) {
	for _, site := range made {
		call := b.CallAt(site)
		if call == nil {
			continue
		}
		if body := send.Arg(b, call, "io.Reader"); body != nil {
			if mayStayFull(b, f, site, body) {
				wrap(b, body, "Unspent")
			}
			return
		}
	}
}

// mayStayFull reports whether no code can count on a body being drained, as code that reuses a buffer does.
func mayStayFull(b *edit.Builder, f *finding.Fault, site *engine.Site, body ast.Expr) bool {
	if typ := b.Info.TypeOf(body).String(); typ == "*bytes.Reader" || typ == "*strings.Reader" {
		return true
	}
	if address, ok := body.(*ast.UnaryExpr); ok {
		body = address.X
	}
	name, _ := body.(*ast.Ident)
	variable, ok := b.Info.Uses[name].(*types.Var)
	route := carry.To(b, f.Retry, site)
	if !ok || variable.Kind() != types.LocalVar || route == nil || route.Start == nil || route.Bypass != nil {
		return false
	}
	scope := b.Scope(route.Start)
	ours := edit.Contains(scope, variable.Pos()) && edit.Contains(scope, b.PosAt(f.Request.Body))
	return ours && !slices.ContainsFunc(b.Uses(variable), func(use *ast.Ident) bool { return use.Pos() > name.Pos() })
}

func wrap(b *edit.Builder, arg ast.Expr, function string) {
	b.Wrap(arg, b.Kit(arg.Pos(), function)+"(", ")")
}
