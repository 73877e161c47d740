package fixeddelay

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// addJitter spreads the length of a wait. It lengthens it, since the author may have meant it as the least that
// will do. But where the code states a maximum, or sizes a lease by the wait, it shortens it instead.
func addJitter(b *edit.Builder, f *finding.Fault, w known.Wait, length ast.Expr) {
	if keepsTime(b, length) || lacksUnit(b, length) {
		b.Spoil()
	}
	member := "Jitter"
	if hasCeiling(b, length) || sizesLease(b, length) {
		member = "JitterDown"
	}
	jitter := b.Kit(length.Pos(), member)

	// What the server asks for must not be shortened, and need not be lengthened. Given
	//
	//	wait := backoff(n)
	//	if asked > 0 { wait = asked }
	//
	// the jitter goes to the first line.
	shared := f.Retry.AnyWait(func(other known.Wait) bool { return other.Server && other.Set.Same(w.Set) })
	if first := firstValue(b, length); shared && first != nil && !isZero(b, first) {
		b.Wrap(first, jitter+"(", ")")
		return
	}
	if shared && member == "JitterDown" && !b.Mentions(b.PathTo(length)[1], "RetryAfter") {
		b.Spoil()
	}

	stmt, mentions := firstToTell(b, length)
	switch {
	case stmt == nil:
		b.Wrap(length, jitter+"(", ")")
		hedgeLogs(b, length)
	case isTurnsOwn(b, length):
		b.InsertBefore(stmt, b.Text(length)+" = "+jitter+"("+b.Text(length)+")")
	default:
		name := waitName(b, length)
		b.Declare(stmt, name+" := "+jitter+"("+edit.Loose(b.Text(length))+")")
		for _, e := range append(mentions, length) {
			b.Replace(e, name)
		}
	}
}

// lacksUnit reports whether a wait is a constant as small as that of time.Sleep(10). Jitter would only hide the mistake.
func lacksUnit(b *edit.Builder, length ast.Expr) bool {
	n := time.Duration(syntax.Int(b.Info, length))
	return 0 < n && n < time.Microsecond
}

func isZero(b *edit.Builder, e ast.Expr) bool {
	return b.Info.Types[e].Value != nil && syntax.Int(b.Info, e) == 0
}

// isTurnsOwn reports whether an expression is a variable that each turn declares anew, so that a change to it does not carry over.
func isTurnsOwn(b *edit.Builder, e ast.Expr) bool {
	v := syntax.Variable(b.Info, e)
	if v == nil || v.Kind() != types.LocalVar {
		return false
	}
	body := syntax.LoopBody(b.Scope(e))
	return body != nil && edit.Contains(body, v.Pos())
}

// firstValue returns the value that such a variable is declared with, or nil.
func firstValue(b *edit.Builder, e ast.Expr) ast.Expr {
	if !isTurnsOwn(b, e) {
		return nil
	}
	definition, ok := b.Files.Path(syntax.Variable(b.Info, e).Pos())[1].(*ast.AssignStmt)
	if !ok || len(definition.Lhs) != 1 || syntax.Has(definition, func(e ast.Expr) bool { return syntax.Is(b.Info.TypeOf(e), syntax.Response) }) {
		return nil
	}
	return definition.Rhs[0]
}

// leadUp returns the statements before a wait in its block, since the last that changes what its length is made of.
func leadUp(b *edit.Builder, length ast.Expr) []ast.Stmt {
	p := b.PointBefore(length)
	if p.Owner == nil {
		return nil
	}
	isTerm := func(e ast.Expr) bool {
		v := syntax.Variable(b.Info, e)
		return v != nil && syntax.Has(length, func(id *ast.Ident) bool { return b.Info.Uses[id] == v })
	}
	for i, stmt := range slices.Backward(p.Before()) {
		assigns := syntax.Has(stmt, func(s *ast.AssignStmt) bool { return slices.ContainsFunc(s.Lhs, isTerm) })
		declares := syntax.Has(stmt, func(s *ast.ValueSpec) bool { return isTerm(s.Names[0]) })
		if assigns || declares || syntax.Has(stmt, func(s *ast.IncDecStmt) bool { return isTerm(s.X) }) {
			return p.Before()[i+1:]
		}
	}
	return p.Before()
}

// firstToTell returns the first of those statements that hands the length to a log or a hook, and all such mentions of it:
//
//	log.Printf("retrying in %v", wait)
func firstToTell(b *edit.Builder, length ast.Expr) (first ast.Stmt, mentions []ast.Expr) {
	for _, stmt := range leadUp(b, length) {
		for call := range syntax.Nodes[*ast.ExprStmt](stmt) {
			for e := range syntax.Nodes[ast.Expr](call) {
				if b.Info.Types[e].IsValue() && types.ExprString(e) == types.ExprString(length) && syntax.Is(b.Info.TypeOf(e), syntax.Duration) {
					first, mentions = cmp.Or(first, stmt), append(mentions, e)
				}
			}
		}
	}
	return first, mentions
}

// waitName returns a name for the jittered wait.
func waitName(b *edit.Builder, length ast.Expr) string {
	decl := b.Files.DeclAt(length.Pos())
	for _, name := range []string{"wait", "delay", "pause"} {
		if b.Unused(decl, name) == name && !strings.EqualFold(b.Text(length), name) {
			return b.Fresh(length.Pos(), name)
		}
	}
	return b.Fresh(length.Pos(), "jittered")
}

// spelledWait matches a wait that a message gives in its own words. The group is the number, or the verb that prints it.
var spelledWait = regexp.MustCompile(`(?i)\b(?:in|after|for|wait|waiting|sleep|sleeping) ((?:\d+|%[\d.]*[dvf]) ?(?:s|secs?|seconds?|ms|milliseconds?|m|mins?|minutes?)\b)|((?:\d+|%[\d.]*[dvf]) ?(?:秒|分钟)后)`)

// hedgeLogs keeps the messages before a wait true: "retrying in 5 seconds" becomes "retrying in about 5 seconds".
func hedgeLogs(b *edit.Builder, length ast.Expr) {
	for _, stmt := range leadUp(b, length) {
		for call := range syntax.Nodes[*ast.ExprStmt](stmt) {
			for text := range syntax.Nodes[*ast.BasicLit](call) {
				switch at := spelledWait.FindStringSubmatchIndex(text.Value); {
				case at == nil:
				case at[2] >= 0:
					b.Insert(text.Pos()+token.Pos(at[2]), "about ")
				default:
					b.Insert(text.Pos()+token.Pos(at[4]), "约")
				}
			}
		}
	}
}
