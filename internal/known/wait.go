package known

import (
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A Wait is a pause between two attempts.
type Wait struct {
	Site     *engine.Site // the sleep, the receive or the select
	Set      *engine.Site // the call that was given the duration: Sleep, After, NewTimer, Reset or NewTicker
	Most     float64      // nanoseconds, or +Inf if no bound is seen
	Exact    bool
	Random   bool
	Server   bool // the reply sets it
	Uncapped bool // however long the reply asks for
	Hidden   bool // code out of sight sets it, and may have drawn it at random
	Limiter  bool // it is part of the next attempt, and holds that back until its turn has come
	Wrapped  bool // it is computed from a number that has overflowed
	Rare     bool // only a particular code or text in the reply leads to it
	Listed   bool // it is an element of a list, such as a schedule
	Ticker   bool
	Wakes    bool // a context or a stop channel ends it early
}

func (w Wait) same(x Wait) bool {
	same := w.Site.Same(x.Site) && w.Set.Same(x.Set)
	w.Site, w.Set = x.Site, x.Set
	return same && w == x
}

// The channel of a timer or a ticker is a thing of one of these sorts. Its base is the duration.
const (
	timerSort  = "timer"
	tickerSort = "ticker"
)

func timerTable() table {
	channel := func(sort string) model {
		return plain(func(c call) *value { return c.newTimer(sort, c.Args[0]) }).with(engine.Waits)
	}
	holder := func(sort, typ string) model {
		return plain(func(c call) *value {
			return c.Alloc(c.State, c.Site, "", engine.RecordOf(nil, engine.Field{Name: typ + ".C", Value: c.newTimer(sort, c.Args[0])}))
		}).with(engine.Waits)
	}
	reset := func(sort, typ string) model {
		return plain(func(c call) *value {
			c.Set(c.State, c.Args[0], typ+".C", c.newTimer(sort, c.Args[1]))
			return c.Fresh(c.Site, engine.Hidden)
		}).with(engine.Waits)
	}
	return table{
		"time.Sleep": plain(func(c call) *value {
			c.pause(c.State, c.Site, c.newTimer(timerSort, c.Args[0]), false)
			return engine.Zero
		}).with(engine.Waits),
		"time.AfterFunc":    {run: afterFunc},
		"time.After":        channel(timerSort),
		"time.Tick":         channel(tickerSort),
		"time.NewTimer":     holder(timerSort, "time.Timer"),
		"time.NewTicker":    holder(tickerSort, "time.Ticker"),
		"time.Timer.Reset":  reset(timerSort, "time.Timer"),
		"time.Ticker.Reset": reset(tickerSort, "time.Ticker"),
		// A timer that is stopped has not fired, as far as the code that drains it is concerned.
		"time.Timer.Stop time.Ticker.Stop": plain(func(call) *value { return engine.True }),
	}
}

func (c call) newTimer(sort string, d *value) *value {
	return &value{Kind: engine.Thing, ID: engine.Hash(c.Site.ID(), d.ID), Str: sort, Base: d, Site: c.Site, Drawn: &engine.Mark{Epoch: c.Epoch}}
}

// pause records a wait on a timer's channel.
func (w *World) pause(st *state, site *engine.Site, timer *value, wakes bool) {
	h := w.history(st)
	if h.Tries == 0 {
		return
	}
	// A wait that the server may set has a fallback, which is a wait of its own.
	lengths := []*value{timer.Base}
	if timer.Base.Has(server | engine.Reply) {
		lengths = timer.Base.Alts()
	}
	for _, d := range lengths {
		w.wait(h, site, timer, d, wakes)
	}
	h.Waited += max(timer.Base.Most(), 0)
}

func (w *World) wait(h *History, site *engine.Site, timer, d *value, wakes bool) {
	// What is left until some time that the code has stored may be until a server's reset, or a rate limiter's turn.
	stored := d.Has(engine.Clock) && !d.Capped
	h.addWait(Wait{
		Site: site, Set: timer.Site, Most: max(d.Most(), 0), Exact: d.Kind == engine.Constant, Ticker: timer.Str == tickerSort, Wakes: wakes, Rare: h.Unusual,
		Random: d.Has(engine.Random), Server: d.Has(server | engine.Reply), Uncapped: timer.Base.Has(engine.Uncapped), Wrapped: d.Has(engine.Wrapped),
		Listed: d.Has(engine.Picked) || d.Moved != nil && d.Moved.How == engine.Element,
		Hidden: d.Has(perhapsDrawn) || stored, Limiter: d.Has(engine.Clock) && !h.Sent && site.Caller != w.stage().Frame.Call,
	})
}

// A role is what a channel means to a retry that receives from it.
type role uint8

const (
	carries role = iota // data, or a signal from code out of sight
	paces               // the wait before the next attempt
	stops               // a context's Done, or a timer for the whole retry
	idles               // never ready
)

func (w *World) roleOf(ch *value) role {
	s := w.stage()
	switch {
	case ch.IsZero():
		return idles
	case ch.Kind == engine.Choice:
		return w.roleOf(lastSet(ch))
	case ch.Kind != engine.Thing:
		return carries
	case ch.Str == doneSort && w.canEnd(ch.Base):
		return stops
	case ch.Str == doneSort && w.Bounds(ch.Base).Bounded():
		return carries
	case ch.Str == doneSort:
		return idles
	case ch.Str == timerSort && s.watches() && ch.Drawn.Epoch < s.Began && !ch.Base.IsZero():
		return stops
	}
	return paces
}

// lastSet returns the last of a choice's values that may be other than nil.
func lastSet(v *value) *value {
	for _, alt := range slices.Backward(v.Parts) {
		if !alt.IsZero() {
			return alt
		}
	}
	return engine.Zero
}

// await records a wait on each timer that a channel may be.
func (w *World) await(st *state, site *engine.Site, ch *value, wakes bool) {
	for _, ch := range ch.Alts() {
		if ch.Kind == engine.Thing && ch.Str != doneSort {
			w.pause(st, site, ch, wakes)
		}
	}
}

// receive runs <-ch.
func (w *World) receive(fr *engine.Frame, in *ir.Instr, st *state, ch *value) *value {
	site, s := fr.Site(in), w.stage()
	if v := w.delivery(st, ch); v != nil {
		return engine.CommaOK(in, v, engine.True)
	}
	if w.joins(fr, st, ch) {
		return engine.CommaOK(in, engine.Zero, engine.Zero)
	}

	// A context that is made only to be waited for is a timer:
	//
	//	ctx, cancel := context.WithTimeout(ctx, wait)
	//	<-ctx.Done()
	if ch.Str == doneSort && ch.Base.Str == expiring && s.watches() && ch.Base.Drawn.Epoch >= s.Began {
		w.pause(st, site, &value{Kind: engine.Thing, Str: timerSort, Base: ch.Base.Parts[0], Site: ch.Base.Site}, true)
		return engine.CommaOK(in, engine.Zero, engine.True)
	}

	if ch.Kind == engine.Thing && ch.Str != doneSort || w.roleOf(ch) == paces {
		w.await(st, site, ch, false)
		open := engine.True
		if len(ch.Parts) > 0 && s.Late {
			open = w.m.Fresh(site, engine.Hidden|engine.Limit) // a library's policy may have closed it
		}
		return engine.CommaOK(in, w.m.Fresh(site, engine.Clock), open)
	}

	w.unseenWait(st, site)
	return engine.CommaOK(in, w.nextFrom(st, site, ch), w.m.Fresh(site, engine.Hidden).Part("open"))
}

// unseenWait records a wait for something other than a timer.
func (w *World) unseenWait(st *state, site *engine.Site) {
	if h := w.history(st); h.Tries > 0 {
		h.addWait(Wait{Site: site, Most: math.Inf(1), Hidden: true, Wakes: true})
		h.Waited = math.Inf(1)
	}
}
