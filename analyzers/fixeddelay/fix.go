package fixeddelay

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/cycle"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
)

// fix adds jitter to the waits of a retry, and a backoff after the failures that have none.
func fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	hasty := slices.DeleteFunc(slices.Clone(f.Outcomes), func(o model.Outcome) bool { return slices.ContainsFunc(f.Retry.Waits(o), takesTime) })
	for _, w := range f.Waits {
		if takesTime(w) || len(hasty) == 0 {
			addJitter(b, f.Retry, w)
		}
	}
	if len(hasty) == 0 {
		return b.Fix("Add jitter to the wait")
	}
	c := cycle.Of(b, f.Retry)
	if c == nil || !edit.Contains(c.Node, f.Pos()) || c.Mentions("Backoff") {
		return nil
	}
	addBackoff(c, f, hasty)
	return b.Fix("Back off, with jitter, before trying again")
}

func takesTime(w model.Wait) bool { return w.Most > 0 }

func addJitter(b *edit.Builder, r *model.Retry, w model.Wait) {
	length := cycle.Length(b, r, w)
	// A ticker from elsewhere may pace other work too.
	if length == nil || cycle.CallsKit(b.Pass.TypesInfo, length, "Jitter") || w.Ticker && w.Set.Func != r.Site.Func {
		b.Spoil()
		return
	}
	b.Wrap(length, b.Kit(length.Pos(), "Jitter")+"(", ")")
}

// addBackoff makes a cycle wait after some outcomes.
func addBackoff(c *cycle.Cycle, f *model.Fault, hasty []model.Outcome) {
	rounds := c.Rounds(c.Under(hasty...))
	counter, first := c.Turns()
	waitsElsewhere := slices.ContainsFunc(f.Retry.Outcomes, func(o model.Outcome) bool {
		return f.Retry.Mends(o) || slices.ContainsFunc(f.Retry.Waits(o), takesTime)
	})
	everyTurn := c.Loop != nil && !f.Retry.GoesOn()

	switch top := c.Top(); {
	case everyTurn && c.Primed():
		c.InsertLate(top, wait(c, top, counted(c, f)))
	case everyTurn && counter != nil && !waitsElsewhere:
		// At the top, so that the last attempt is not followed by a wait.
		length := fmt.Sprintf("%s(%s - 1)", c.Kit(top.Pos(), "Backoff"), counter.Name())
		c.InsertLate(top, cycle.If(counter.Name()+" > "+first, wait(c, top, func(token.Pos) (string, string) { return length, "" })))
	case !slices.ContainsFunc(rounds, c.AfterSuccess):
		length := counted(c, f)
		for _, p := range rounds {
			c.InsertLate(p, wait(c, p, length))
		}
	case everyTurn:
		tries := c.Fresh(c.Start.Pos(), "tries")
		c.Declare(c.Start, tries+" := 0")
		length := fmt.Sprintf("%s(%s - 1)", c.Kit(top.Pos(), "Backoff"), tries)
		c.InsertLate(top, cycle.If(tries+" > 0", wait(c, top, func(token.Pos) (string, string) { return length, "" }))+"\n"+tries+"++")
	default:
		c.Spoil()
	}
}

// A series spells the length of the next wait at a position, and the statement that then moves it on, if any.
type series func(token.Pos) (length, step string)

// counted returns a backoff by the loop's counter, or by a new one. Where no count
// of the failures in a row can be kept, each wait is about a second.
func counted(c *cycle.Cycle, f *model.Fault) series {
	counter, _ := c.Turns()
	backoff := func(pos token.Pos, n string) string { return c.Kit(pos, "Backoff") + "(" + n + ")" }
	var retries string
	return func(pos token.Pos) (length, step string) {
		switch {
		case f.Retry.GoesOn():
		case c.Sees(pos, counter):
			return backoff(pos, counter.Name()), ""
		case c.Start != nil && f.At == f.Retry.Site && c.CanDeclare(c.Start):
			retries = c.Fresh(c.Start.Pos(), "retries")
			c.Declare(c.Start, retries+" := 0")
			return backoff(pos, retries), "\n" + retries + "++"
		}
		return c.Kit(pos, "Jitter") + "(" + c.Std(pos, "time", "Second") + ")", ""
	}
}

// wait spells a wait at a point, which the retry's context ends if it has one.
func wait(c *cycle.Cycle, p edit.Point, next series) string {
	pos := p.Pos()
	length, step := next(pos)
	if !c.Retry.HasContext() {
		return c.Std(pos, "time", "Sleep") + "(" + length + ")" + step
	}
	ctx := c.Context(pos)
	if ctx == "" {
		c.Spoil()
	}
	sleep := c.Kit(pos, "Sleep") + "(" + ctx + ", " + edit.Tight(length) + ")"
	if c.Cancellable(p) {
		return cycle.If("err := "+sleep+"; err != nil", c.Cancel(p, "err", false)) + step
	}
	return "_ = " + sleep + " // cut short when the context ends" + step
}
