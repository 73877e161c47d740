package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// Unheeded reports whether a call in the package drops the function's error.
// If the function began to give up, that caller would go on as if it had succeeded.
func (c *Cycle) Unheeded() bool {
	decl, ok := c.Node.(*ast.FuncDecl)
	if !ok {
		return false
	}
	for _, use := range c.Files.Uses(c.Info.Defs[decl.Name]) {
		if call := dropped(edit.Innermost[ast.Stmt](c.PathTo(use))); call != nil && typeutil.StaticCallee(c.Info, call) == c.Info.Defs[decl.Name] {
			return true
		}
	}
	return false
}

// Drops reports whether the statement of a call ignores its last result.
func Drops(b *edit.Builder, call *ast.CallExpr) bool {
	return dropped(edit.Innermost[ast.Stmt](b.PathTo(call))) == call
}

// dropped returns the call whose last result a statement ignores, or nil.
func dropped(node ast.Node) (call *ast.CallExpr) {
	switch s := node.(type) {
	case *ast.GoStmt:
		call = s.Call
	case *ast.DeferStmt:
		call = s.Call
	case *ast.ExprStmt:
		call, _ = s.X.(*ast.CallExpr)
	case *ast.AssignStmt:
		if last, ok := s.Lhs[len(s.Lhs)-1].(*ast.Ident); ok && last.Name == "_" {
			call, _ = s.Rhs[len(s.Rhs)-1].(*ast.CallExpr)
		}
	}
	return call
}

// Supervised reports whether the cycle ends with its context, and is run over and over by a loop that has no end.
// It is then how a service gets its connection back, and is meant to outlast any outage.
func (c *Cycle) Supervised() bool {
	heeds := syntax.Has(c.Turn, func(call *ast.CallExpr) bool { return syntax.Callee(c.Info, call) == "(context.Context).Done" })
	return heeds && slices.ContainsFunc(c.Retry.Site.Path()[:len(c.Retry.Site.Path())-1], func(site *engine.Site) bool {
		loop := edit.Innermost[*ast.ForStmt](c.Files.Path(c.Files.PosOf(site)))
		return loop != nil && loop.Cond == nil
	})
}

// Resubscribes reports whether an attempt may follow a stream of messages until that breaks.
// Its failures may then lie days apart, so their count tells nothing of an outage.
func (c *Cycle) Resubscribes() bool {
	return slices.ContainsFunc(c.Retry.Op.Site.Path()[c.frame:], func(site *engine.Site) bool {
		return send.TrafficOf(c.Files).IsFeed(c.Files.PosOf(site))
	})
}

// EndsWorker reports whether a return would end a loop around the cycle that takes its work from a channel, and that no failure ends so far.
func (c *Cycle) EndsWorker() bool {
	if c.Start == nil {
		return false
	}
	path := c.PathTo(c.Start)
	outer, ok := syntax.Target(token.CONTINUE, path[1:slices.Index(path, c.Node)]).(*ast.RangeStmt)
	if !ok {
		return false
	}
	_, receives := c.Info.TypeOf(outer.X).Underlying().(*types.Chan)
	return receives && !syntax.Has(c.Turn, func(ret *ast.ReturnStmt) bool { return c.Fails(ret) && ret.Pos() > c.Attempt.Pos() })
}

// Chosen reports whether the cycle runs only if a count of the attempts is set to mean that there is no limit:
//
//	if opts.Tries <= 0 { for { ... } }
func (c *Cycle) Chosen() bool {
	if c.Start == nil {
		return false
	}
	check := edit.Innermost[*ast.IfStmt](c.PathTo(c.Start)[1:])
	return check != nil && syntax.Has(check.Cond, func(test *ast.BinaryExpr) bool {
		count := syntax.Variable(c.Info, test.X)
		return count != nil && countName.MatchString(count.Name()) && c.Info.Types[test.Y].Value != nil && syntax.Int(c.Info, test.Y) <= 0
	})
}

var countName = regexp.MustCompile(`(?i)try|tries|attempt|forever`)
