package fixeddelay

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/ir"
)

// place returns the call by which the cycle waits. If that is of a helper which
// several functions share, and which sets the length itself, the place is in the helper.
func place(f *finding.Fault) *engine.Site {
	r, at := f.Retry, finding.AtWait(f)
	if r.Library != nil || !r.Site.Own() || len(f.Waits) == 0 {
		return at
	}
	calls, shared := r.Site.Toward(f.Waits[0].Site), false
	for i := 1; i < len(calls) && calls[i].Own() && !setsLength(calls[i-1]); i++ {
		if shared = shared || r.Shared(calls[i].Func); shared && calls[i].Source.Line > 0 {
			at = calls[i]
		}
	}
	return at
}

// setsLength reports whether a call may tell its callee how long to wait: it passes a
// duration, a number that is no counter, or the address of a variable that holds one.
func setsLength(call *engine.Site) bool {
	for i, arg := range call.Instr.Args {
		t, def := call.Instr.Call.Args[i], call.Func.Def(arg)
		if t.Kind == ir.Duration || t.Kind.Numeric() && (arg < 0 || def.Op == ir.Load) || def.Op == ir.Alloc && (t.Name == "" || t.Name == "*time.Duration") {
			return true
		}
	}
	return false
}
