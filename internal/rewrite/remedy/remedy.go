// Package remedy mends a fault with the means of the library in which it shows, as the library table describes them.
package remedy

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/known/library"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// rules names the kinds of fault that a library may have a remedy for.
var rules = map[model.Kind]string{
	model.NoTimeout: "notimeout", model.NoKey: "nokey", model.KeyInLoop: "keyinloop", model.FixedDelay: "fixeddelay",
	model.UnboundedLoop: "unboundedloop", model.Retry4xx: "retry4xx", model.RetryAfter: "retryafter",
}

// Fix returns the fix of a fault by a known library's own remedy.
// It returns nil if no such library is involved, or if no edit is safe.
func Fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	uses := usesFor(b, f)
	for _, row := range library.All() {
		for _, remedy := range row.Remedies {
			at := slices.DeleteFunc(slices.Clone(uses), func(u use) bool { return u.pkg.Library != row || !u.pkg.Among(remedy.At, u.member) })
			if remedy.Rule != rules[f.Kind] || len(at) != 1 {
				continue
			}
			x := &fixer{Builder: b.Files.Builder(f), fault: f, use: at[0]}
			if x.allows(remedy) {
				x.apply(remedy.Edit)
			}
			if fix := x.Fix(remedy.Title); fix != nil {
				return fix
			}
		}
	}
	return nil
}

// A fixer applies one remedy at one use of a library.
type fixer struct {
	*edit.Builder
	use
	fault *model.Fault
}

func (x *fixer) allows(remedy library.Remedy) bool {
	if remedy.Major != 0 && remedy.Major != x.pkg.Major() || remedy.Shortens && x.obeysServer() {
		return false
	}
	if remedy.Unless == "" {
		return true
	}
	for _, file := range x.Pass.Files {
		for node := range ast.Preorder(file) {
			if id, ok := node.(*ast.SelectorExpr); ok {
				if u, known := memberOf(x.Info, id); known && u.pkg.Library == x.pkg.Library && u.pkg.Among(remedy.Unless, u.member) {
					return false
				}
			}
		}
	}
	return true
}

// obeysServer reports whether the retry ever waits as long as a reply asks.
func (x *fixer) obeysServer() bool {
	r := x.fault.Retry
	return slices.ContainsFunc(r.Outcomes, func(o model.Outcome) bool {
		return slices.ContainsFunc(r.Waits(o), func(w model.Wait) bool { return w.Server || w.Hidden })
	})
}

func (x *fixer) apply(e library.Edit) {
	switch e := e.(type) {
	case library.Replace:
		x.replace(string(e))
	case library.Chain:
		x.Insert(x.call.End(), x.expand(string(e)))
	case library.Append:
		x.appendArg(string(e))
	case library.Assign:
		x.assign(string(e))
	case library.Wrap:
		x.wrap(e)
	case library.Guard:
		x.guard(string(e))
	case library.Follow:
		x.follow(string(e))
	case library.Precede:
		x.precede(string(e))
	case library.SetKey:
		x.setKey(string(e))
	case library.Mark:
		x.stopWith(func(err ast.Expr) string { return x.mark(err, string(e)) })
	case library.Unmark:
		x.stopWith(func(err ast.Expr) string { return x.unmark(err, string(e)) })
	}
}
