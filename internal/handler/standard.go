package handler

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A model runs a function of the standard library in a delivery.
type model func(d *delivery, c *engine.Call, usual runner) []*state

// standardModel returns the model of a function that means more to a server than package known tells, or nil.
func standardModel(name string) model {
	switch name {
	case "net/http.HandlerFunc.ServeHTTP":
		return func(_ *delivery, c *engine.Call, _ runner) []*state { return c.Apply(c.Args[0], c.Args[1:]) }
	case "net/http.Request.Context":
		return requestContext
	case "context.Context.Value", "context.valueCtx.Value":
		return contextValue
	case "context.Context.Err", "context.valueCtx.Err":
		return contextErr
	case "time.Time.Before":
		return precedes(0, 1)
	case "time.Time.After":
		return precedes(1, 0)
	case "time.Since":
		return since(0)
	case "time.Time.Sub":
		return since(1)
	case "time.Time.IsZero":
		return isZeroTime
	case "time.AfterFunc":
		return afterFunc((*value).Most)
	case "context.AfterFunc":
		return afterFunc(func(*value) float64 { return 1 }) // a context is taken to end with its request
	}
	if strings.HasPrefix(name, "context.With") && name != "context.WithoutCancel" {
		return childContext
	}
	return nil
}

// requestContext is r.Context(), which the server has made unless the code has put another in its place.
func requestContext(_ *delivery, c *engine.Call, usual runner) []*state {
	out := usual(c)
	for _, st := range out {
		ctx := st.Result
		fromServer := ctx.Kind == engine.Unknown && ctx.Has(engine.Given) && !ctx.Has(engine.Hidden)
		if fromServer && underHandler(c.Site) {
			st.Result = ctx.Tainted(ofRequest)
		}
	}
	return out
}

// contextErr lets the client have hung up once the work has begun, so that the code's answer to that is seen.
func contextErr(_ *delivery, c *engine.Call, usual runner) (out []*state) {
	if endsWithRequest(c.Args[0]) && len(storyOf(c.State).tasks) > 0 {
		out = fail(c.On(c.State.Clone()), 0)
	}
	return append(usual(c), out...)
}

// contextValue takes an unknown value in a context to be the key, if the context's key, its
// type or the asking function is named for one: "ctx.Value(idempotencyKey{})".
func contextValue(d *delivery, c *engine.Call, usual runner) []*state {
	out := usual(c)
	for _, st := range out {
		for _, name := range []string{c.Args[1].Str, local(c.Args[1].Type), local(c.Site.Func.Name)} {
			if st.Result.Kind == engine.Unknown {
				st.Result = d.read(name, ir.String, st.Result)
			}
		}
	}
	return out
}

// childContext is context.WithTimeout and its like, whose result ends with the request if its parent does.
func childContext(d *delivery, c *engine.Call, usual runner) []*state {
	taint := d.m.Digest(c.State, "", c.Args...).Taint & inTx
	if endsWithRequest(c.Args[0]) {
		taint |= ofRequest
	}
	out := usual(c)
	for _, st := range out {
		if st.Result.Kind == engine.Tuple {
			st.Result = engine.TupleOf(st.Result.Parts[0].Tainted(taint), st.Result.Parts[1])
		} else {
			st.Result = st.Result.Tainted(taint)
		}
	}
	return out
}

// A missing entry has the zero time, which is before any other. The next three models say so, and thus tell
// a first delivery from a duplicate in code such as "if time.Since(seen[key]) < ttl { return }".

func precedes(earlier, later int) model {
	return func(_ *delivery, c *engine.Call, usual runner) []*state {
		if c.Args[earlier].IsZero() || c.Args[later].IsZero() {
			return c.Returns(engine.Boolean(!c.Args[later].IsZero()))
		}
		return usual(c)
	}
}

func since(start int) model {
	return func(_ *delivery, c *engine.Call, usual runner) []*state {
		if c.Args[start].IsZero() {
			return c.Returns(engine.Number(1<<63 - 1))
		}
		return usual(c)
	}
}

func isZeroTime(_ *delivery, c *engine.Call, usual runner) []*state {
	if set := c.Args[0].IsSet(); set != engine.Maybe {
		return c.Returns(engine.Boolean(set == engine.No))
	}
	return usual(c)
}

// afterFunc notes an expiry for each entry that the callback deletes. Delay tells its time from the first argument.
//
//	time.AfterFunc(ttl, func() { delete(seen, key) })
func afterFunc(delay func(*value) float64) model {
	return func(d *delivery, c *engine.Call, _ runner) []*state {
		if s := storyOf(c.State); s.gated() && isFunction(c.Args[1]) {
			for _, st := range d.callBack(c.On(c.State.Clone()), c.Args[1], 0) {
				for _, e := range storyOf(st).events {
					if e.Verb == Delete && c.Site.Toward(e.Site)[0].Instr == c.Site.Instr {
						s.add(Event{Verb: Expire, Site: c.Site, Name: c.Name, Entry: e.Entry, TTL: delay(c.Args[0])})
					}
				}
			}
		}
		return succeed(c, 0)
	}
}
