package unboundedloop

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// limitTime is for a retry that ends with its context, in a function that the finding's call gives one which never ends.
// The call must return nothing but an error, since anything else might live on under that context, and it must heed that error.
func limitTime(b *edit.Builder, f *finding.Fault) *edit.Fix {
	call := b.CallAt(f.At)
	if call == nil || f.Retry.Library != nil || f.Retry.GoesOn() || !syntax.Is(b.Info.TypeOf(call), syntax.Error) || cycle.Drops(b, call) {
		return nil
	}
	if !isAllOfCall(f) {
		return nil
	}
	send.GiveDeadline(b, call, "retry", send.Limit{Length: retry.Patience, Guessed: true})
	return b.Fix("Give the retry a deadline")
}

// isAllOfCall reports whether the finding's call is over once the retry has succeeded. One that
// goes on to other work, as a service does when it has connected, must not be given a deadline.
func isAllOfCall(f *finding.Fault) bool {
	way := f.At.Toward(f.Retry.Site)
	if len(way) < 2 || f.Op.Kind > known.Remote || !retry.Every(way[1:len(way)-1], isLastCall) {
		return false
	}
	tidies := func(e retry.Effect) bool {
		name := ir.Last(e.Instr.Name)
		return !e.Instr.IsCall() && e.Instr.Op != ir.Receive || syntax.IsReleaseName(name) || syntax.IsLogName(name)
	}
	return retry.Every(f.Retry.Conduct(f.Retry.Success.Outcome, false).Endings, func(e retry.Ending) bool {
		return e.Kind == retry.Returns && retry.Every(e.Effects, tidies)
	})
}

// isLastCall reports whether a function returns straight after a call, as in "return retry(ctx, send)".
func isLastCall(call *engine.Site) bool {
	for _, block := range call.Func.Blocks {
		last := len(block.Instrs) - 1
		if last > 0 && &block.Instrs[last-1] == call.Instr {
			return block.Instrs[last].Op == ir.Return
		}
	}
	return false
}
