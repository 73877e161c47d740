package fixeddelay

import (
	"go/ast"
	"go/constant"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// fix adds jitter to the waits of a retry, and a backoff after the failures that have none.
func fix(b *edit.Builder, f *finding.Fault) *analysis.SuggestedFix {
	var hasty []known.Outcome
	for _, o := range f.Outcomes {
		waits := slices.DeleteFunc(f.Retry.Waits(o), func(w known.Wait) bool { return !takesTime(w) || limitsAttempt(f, w) })
		jittered := false
		for _, w := range waits {
			jittered = len(f.Waits) > 0 && addJitter(b, f, w) || jittered
		}
		if len(waits) == 0 {
			hasty = append(hasty, o)
		} else if !jittered {
			return nil
		}
	}
	if hasty == nil {
		return b.Fix("Add jitter to the wait")
	}
	// An operation that is repeated on some of its errors only may be asking for that, as one that reloads does.
	chosen := f.Op.Transport == known.Opaque && !f.Retry.Surely(hasty[0])
	c := cycle.Of(b, f.Retry)
	if c == nil || chosen || !c.Answers(f) || c.Tried(c.Under(hasty...), "Backoff") {
		return nil
	}
	pacer{c, f}.backOff(hasty)
	return b.Fix("Back off, with jitter, before trying again")
}

// hurried reports whether the whole retry has so little time that a new or a longer wait might leave none for a second attempt.
func hurried(_ *edit.Builder, f *finding.Fault) bool {
	o := f.Outcomes[0]
	_, overall := f.Retry.Limits(o)
	var first float64
	for _, w := range f.Retry.Repeats(o)[0].Waits {
		first += w.Most
	}
	if first == 0 {
		return overall < float64(2*time.Second)
	}
	return first < overall && overall <= first+first/2
}

func takesTime(w known.Wait) bool { return w.Most > 0 }

// limitsAttempt reports whether a timer is set by the cycle and handed to the attempt, which races it against the operation.
func limitsAttempt(f *finding.Fault, w known.Wait) bool {
	own := f.Retry.Site.Func
	return w.Set != nil && w.Set.Func == own && w.Site.Func != own && send.Within(w.Site, f.Retry.Calls()[0])
}

// addJitter lengthens a wait by a random amount, and reports whether the fix can edit its length.
func addJitter(b *edit.Builder, f *finding.Fault, w known.Wait) bool {
	length := cycle.Length(b, f.Retry, w)
	if length == nil {
		length = setting(b, f, w)
	}
	// A ticker from elsewhere may pace other work too.
	if length == nil || w.Ticker && w.Set.Func != f.Retry.Site.Func {
		return false
	}
	if b.Mentions(length, "Jitter") || sizesLease(b, length) || keepsTime(b, length) || lacksUnit(b, length) {
		b.Spoil()
	}
	b.Wrap(length, b.Kit(length.Pos(), "Jitter")+"(", ")")
	return true
}

// lacksUnit reports whether a wait is a constant as small as that of time.Sleep(10). Jitter would only hide the mistake.
func lacksUnit(b *edit.Builder, length ast.Expr) bool {
	n := time.Duration(syntax.Int(b.Info, length))
	return 0 < n && n < time.Microsecond
}

// setting returns the one constant, among what a caller hands to a retry function, that is as long as a wait. Else it returns nil.
func setting(b *edit.Builder, f *finding.Fault, w known.Wait) ast.Expr {
	call := b.CallAt(f.At)
	if call == nil || f.At.Func == f.Retry.Site.Func || f.Retry.Library != nil || !w.Exact {
		return nil
	}
	var found []ast.Expr
	for e := range syntax.Nodes[ast.Expr](call) {
		known := b.Info.Types[e]
		if known.Value == nil || !syntax.Is(known.Type, syntax.Duration) || len(found) > 0 && edit.Contains(found[len(found)-1], e.Pos()) {
			continue
		}
		found = append(found, e)
	}
	found = slices.DeleteFunc(found, func(e ast.Expr) bool {
		length, _ := constant.Float64Val(b.Info.Types[e].Value)
		return length != w.Most
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
