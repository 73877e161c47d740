package sim

import "math"

// A context is a thing of this type. Its sort is one of those below, and its base is its parent.
const contextType = "context.valueCtx"

const (
	endless    = "endless"    // Background, or WithoutCancel
	cancelable = "cancelable" // by code that was handed the cancel function
	expiring   = "expiring"   // after num nanoseconds, if that is known; parts[0] is the duration or the time
	valued     = "valued"     // parts are a key and its value
	ofClient   = "client"     // stands for the http.Client, parts[0], that the request passes through
	doneSort   = "done"       // the Done channel of its base
)

func contextTable() table {
	return table{
		"context.Background context.TODO":    plain((*call).background),
		"context.WithoutCancel":              plain(func(c *call) *value { return c.newContext(endless, c.args[0]) }),
		"context.WithValue":                  plain(func(c *call) *value { return c.newContext(valued, c.args[0], c.args[1:]...) }),
		"net/http/httptrace.WithClientTrace": plain(func(c *call) *value { return c.args[0] }),
		"context.WithCancel context.WithCancelCause": plain(func(c *call) *value {
			ctx := c.args[0]
			if !c.site.Instr.Contained() {
				ctx = c.newContext(cancelable, ctx)
			}
			return withCancel(ctx)
		}),
		"context.WithTimeout context.WithDeadline context.WithTimeoutCause context.WithDeadlineCause": plain(func(c *call) *value {
			return withCancel(c.expire(c.args[0], c.args[1]))
		}),
		cancelFunc: plain(func(c *call) *value {
			if t := c.run.trial; t != nil && c.args[0].kind == thing && c.args[0].drawn.epoch < t.Began {
				c.st.end()
			}
			return zero
		}),
		"context.valueCtx.Done context.Context.Done": plain(func(c *call) *value {
			return &value{kind: thing, id: hashText(c.args[0].id, doneSort), str: doneSort, base: c.args[0]}
		}),
		"context.valueCtx.Err context.Context.Err context.Cause": {run: contextErr},
		"context.valueCtx.Value context.Context.Value":           plain(func(c *call) *value { return contextValue(c.args[0], c.args[1]) }),
		"context.valueCtx.Deadline context.Context.Deadline": plain(func(c *call) *value {
			if b := c.bounds(c.args[0]); !b.Hidden && !b.Callers && len(b.Deadlines) == 0 {
				return tupleOf(zero, zero)
			}
			when := c.fresh(c.site, clock)
			return tupleOf(when, when.part("set"))
		}),
	}
}

func (c *call) newContext(sort string, parent *value, parts ...*value) *value {
	return &value{
		kind: thing, id: hashText(c.site.id, sort), typ: contextType, str: sort,
		base: parent, parts: parts, site: c.site, drawn: &draw{epoch: c.epoch},
	}
}

const cancelFunc = contextType + ".cancel"

func withCancel(ctx *value) *value { return tupleOf(ctx, functionNamed(cancelFunc, ctx)) }

func (c *call) background() *value { return c.newContext(endless, zero) }

// expire returns a context that ends after a duration, or at a time that is at most that far off.
func (c *call) expire(parent, after *value) *value {
	ctx := c.newContext(expiring, parent)
	ctx.num, ctx.parts = after.most(), []*value{after}
	return ctx
}

func contextValue(ctx, k *value) *value {
	return ctx.each(func(ctx *value) *value {
		switch {
		case ctx.isZero():
			return zero
		case ctx.typ != contextType:
			return derive("value", ctx, k)
		case ctx.str == valued && ctx.parts[0].typ == k.typ && ctx.parts[0].id == k.id:
			return ctx.parts[1]
		}
		return contextValue(ctx.base, k)
	})
}

// Bounds are the ways in which a context can end.
type Bounds struct {
	Callers   bool  // it comes from a caller out of sight
	Hidden    bool  // code out of sight may cancel it
	Endless   *Site // where a context that never ends was made, if it derives from one
	Deadlines []Deadline

	since  int // the epoch of the oldest way for it to end
	client *value
}

// A Deadline is a time limit on a context, or the Timeout of a client.
type Deadline struct {
	Site  *Site
	After float64 // nanoseconds, or +Inf if that is not known
	Epoch int     // when it was set
}

// Bounded reports whether anything can end the context.
func (b Bounds) Bounded() bool { return b.since != math.MaxInt || len(b.Deadlines) > 0 }

// Outlasts reports whether something that can end the context was there before a trial began.
func (b Bounds) Outlasts(t *Trial) bool { return b.since < t.Began }

func (m *Machine) bounds(ctx *value) Bounds {
	b := Bounds{since: math.MaxInt}
	m.addBounds(&b, ctx)
	return b
}

func (m *Machine) addBounds(b *Bounds, ctx *value) {
	for _, ctx := range ctx.alts() {
		switch {
		case ctx.isZero():
			continue
		case ctx.typ != contextType && ctx.has(given) && !ctx.has(hidden):
			if b.Callers = true; !m.strict {
				b.since = 0
			}
			continue
		case ctx.typ != contextType:
			b.Hidden, b.since = true, 0
			continue
		case ctx.str == endless:
			b.Endless = ctx.site
			continue
		case ctx.str == cancelable:
			b.Hidden, b.since = true, min(b.since, ctx.drawn.epoch)
		case ctx.str == expiring:
			b.Deadlines = append(b.Deadlines, Deadline{ctx.site, ctx.num, ctx.drawn.epoch})
			b.since = min(b.since, ctx.drawn.epoch)
		case ctx.str == ofClient:
			b.client = ctx
		}
		m.addBounds(b, ctx.base)
	}
}

// canEnd reports whether a context can end, and stay ended, while the cycle on trial turns.
func (m *Machine) canEnd(ctx *value) bool {
	if t := m.run.trial; t != nil {
		return m.bounds(ctx).Outlasts(&t.Trial)
	}
	return m.bounds(ctx).Bounded()
}

// endedError is the error of a context that has ended.
func (c *call) endedError() *value {
	causes := []*value{sentinel("context.Canceled"), sentinel("context.DeadlineExceeded")}
	return join(causes[0], causes[1]).tainted(volatile)
}

// contextErr is ctx.Err. In a trial, a context ends in the last turn only.
func contextErr(c *call) []*state {
	t := c.run.trial
	switch {
	case c.st.ended:
		return c.returns(c.endedError())
	case !c.canEnd(c.args[0]) || t != nil && !t.last || c.run.harvest != nil:
		return c.returns(zero)
	}
	other := c.on(c.st.clone())
	other.st.end()
	return append(c.returns(zero), other.returns(c.endedError())...)
}
