package known

import (
	"go/token"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// wait records the pause after an attempt that had the given result.
func (r *retrier) wait(st *state, result *value) {
	c := r.on(st)
	planned := atMost(r.Get(st, r.progress, nextWait), r.setting(st, lib.Ceiling))
	r.Set(st, r.progress, nextWait, r.grown(st))

	// The server's wish comes first, then the user's function, and then the library's own series.
	hinted, paced := r.hint(st, engine.Extract(result, 0)), r.paced(st, result)
	var d *value
	switch {
	case !hinted.IsZero():
		d = hinted
	case paced != nil:
		d = c.scattered(r.policy, paced)
	case planned.IsZero():
		return
	default:
		d = c.jittered(r.policy, planned)
	}
	d = atMost(d, r.setting(st, lib.Elapsed))
	r.pause(st, r.Site, r.newTimer(timerSort, d), !r.ctx.IsZero())
}

// atMost returns the lesser of a wait and a limit. A limit of zero is none.
func atMost(d, limit *value) *value {
	if limit.IsZero() {
		return d
	}
	return engine.Extreme(true, d, limit)
}

// grown returns the wait that follows the next one, before its ceiling is applied.
func (r *retrier) grown(st *state) *value {
	d := r.Get(st, r.progress, nextWait)
	if !r.enabled(st, lib.Factor) {
		return d
	}
	return engine.Arithmetic(token.MUL, ir.Duration, d, r.setting(st, lib.Factor))
}

// hint returns the wait that a reply asks for by Retry-After, or zero if it asks for none or the policy does not obey.
func (r *retrier) hint(st *state, reply *value) *value {
	if !r.enabled(st, lib.Hints) || reply.IsZero() {
		return engine.Zero
	}
	resp := reply
	if r.row.Fields[lib.Response] != "" {
		resp = r.on(st).own(reply, lib.Response)
	}
	if resp.IsZero() || !r.Get(st, resp, responseStatus).Has(status) {
		return engine.Zero // it is not the reply that the trial watches
	}
	header := r.replyHeader(engine.Text("Retry-After"))
	seconds, err := strconv.Atoi(header.Str)
	if err != nil {
		return engine.Zero
	}
	asked := engine.Number(float64(seconds) * float64(time.Second))
	if lib.Const(r.setting(st, lib.Hints).Num) == lib.Capped {
		return atMost(asked, r.setting(st, lib.Ceiling)).Tainted(header.Taint &^ engine.Uncapped)
	}
	return asked.Tainted(header.Taint)
}

// paced returns the wait that a function of the user's picks after an attempt, or nil if the library picks it.
func (r *retrier) paced(st *state, result *value) *value {
	pacer := r.setting(st, lib.Pacer)
	if pacer.IsZero() {
		return nil
	}
	if pacer.Kind == engine.Constant {
		return pacer // the row has made it of a constant wait
	}
	unknown := r.Fresh(r.Site, engine.Hidden|perhapsDrawn)
	code := r.Named(pacer.Str)
	if pacer.Kind != engine.Function || code == nil || isMethodValue(pacer, code) {
		return unknown
	}
	d := r.on(st).ask("pacer", pacer, r.pacerArgs(st, code, result)...).Each(firstResult)
	switch {
	case d.Kind == engine.Constant && d.Num <= 0:
		return nil
	case d.Kind == engine.Choice:
		return unknown
	}
	return atMost(d, r.setting(st, lib.Ceiling))
}

// pacerArgs returns the arguments of a pacer. Each library passes its own choice of them, so they are told by their types.
func (r *retrier) pacerArgs(st *state, pacer *engine.Code, result *value) []*value {
	args := make([]*value, len(pacer.Params))
	for i, t := range pacer.Params {
		switch {
		case t.Kind == ir.Int:
			args[i] = r.Get(st, r.progress, madeAttempts)
		case t.Kind == ir.Error:
			args[i] = engine.Extract(result, 1)
		case strings.HasSuffix(t.Name, ".Response"):
			args[i] = engine.Extract(result, 0)
		default:
			args[i] = r.Fresh(r.Site, engine.Hidden|perhapsDrawn)
		}
	}
	return args
}

// isMethodValue reports whether a func value is a method with its receiver bound, as client.Backoff is.
func isMethodValue(fn *value, code *engine.Code) bool { return !code.IsLiteral() && len(fn.Parts) > 0 }

func firstResult(results *value) *value {
	if results.Kind == engine.Tuple {
		return engine.Extract(results, 0)
	}
	return results
}

// someWait returns a wait of a policy that the user's own loop steps through. Which of the series it is, is not known.
func (c libraryCall) someWait(policy *value) *value {
	d := c.knob(policy, lib.Wait)
	if c.has(policy, lib.Factor) {
		d = engine.Derive("step", d, c.knob(policy, lib.Factor))
		if c.has(policy, lib.Ceiling) {
			d = d.AtMost(c.knob(policy, lib.Ceiling).Most())
		}
	}
	return c.jittered(policy, d)
}

// jittered returns a wait of a policy's own series, with all the randomness that the policy gives it.
func (c libraryCall) jittered(policy, d *value) *value {
	d = c.scattered(policy, d)
	if c.shortens(policy) {
		return randomUpTo(d, engine.Zero)
	}
	return d
}

// shortens reports whether a policy takes a random part off its waits. Some only do so if the ceiling is above the first wait.
func (c libraryCall) shortens(policy *value) bool {
	shortens, ceiling := c.knob(policy, lib.Shortens), c.knob(policy, lib.Ceiling)
	if shortens.IsZero() {
		return false
	}
	if lib.Const(shortens.Num) == lib.Always || ceiling.IsZero() {
		return true
	}
	return engine.Less(c.knob(policy, lib.Wait), ceiling) != engine.No
}

// scattered returns a wait with the random time that a policy adds to it.
func (c libraryCall) scattered(policy, d *value) *value {
	share := engine.Arithmetic(token.MUL, ir.Duration, d, c.knob(policy, lib.Jitter))
	added := engine.Arithmetic(token.ADD, ir.Duration, share, c.knob(policy, lib.Scatter))
	if added.IsZero() {
		return d
	}
	return randomUpTo(d, added)
}

// randomUpTo returns a random wait that is at most the sum of two.
func randomUpTo(d, added *value) *value {
	return engine.Derive("jittered", d, added).Tainted(engine.Random | engine.Volatile).AtMost(d.Most() + added.Most())
}
