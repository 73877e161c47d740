package sim

import (
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A Wait is a pause between two attempts.
type Wait struct {
	Site     *Site   // the sleep, the receive or the select
	Set      *Site   // the call that was given the duration: Sleep, After, NewTimer, Reset or NewTicker
	Most     float64 // nanoseconds, or +Inf if no bound is seen
	Exact    bool
	Random   bool
	Server   bool // the reply sets it
	Uncapped bool // however long the reply asks for
	Hidden   bool // code out of sight sets it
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

// queued is the field of a channel that holds what a goroutine has sent on it.
const queued = "queued"

func timerTable() table {
	channel := func(sort string) native {
		return plain(func(c *call) *value { return c.newTimer(sort, c.args[0]) }).with(waits)
	}
	holder := func(sort, typ string) native {
		return plain(func(c *call) *value {
			return c.alloc(c.st, c.site, "", recordOf(nil, field{typ + ".C", c.newTimer(sort, c.args[0])}))
		}).with(waits)
	}
	reset := func(sort, typ string) native {
		return plain(func(c *call) *value {
			c.set(c.st, c.args[0], typ+".C", c.newTimer(sort, c.args[1]))
			return c.fresh(c.site, hidden)
		}).with(waits)
	}
	return table{
		"time.Sleep": plain(func(c *call) *value {
			pause(c.st, c.site, c.newTimer(timerSort, c.args[0]), false)
			return zero
		}).with(waits),
		"time.After":        channel(timerSort),
		"time.Tick":         channel(tickerSort),
		"time.NewTimer":     holder(timerSort, "time.Timer"),
		"time.NewTicker":    holder(tickerSort, "time.Ticker"),
		"time.Timer.Reset":  reset(timerSort, "time.Timer"),
		"time.Ticker.Reset": reset(tickerSort, "time.Ticker"),
		// A timer that is stopped has not fired, as far as the code that drains it is concerned.
		"time.Timer.Stop time.Ticker.Stop": plain(func(*call) *value { return truth }),
	}
}

func (c *call) newTimer(sort string, d *value) *value {
	return &value{kind: thing, id: hash(c.site.id, d.id), str: sort, base: d, site: c.site, drawn: &draw{epoch: c.epoch}}
}

// pause records a wait on a timer's channel.
func pause(st *state, site *Site, timer *value, wakes bool) {
	if st.tries == 0 {
		return
	}
	d := timer.base
	st.addWait(Wait{
		Site: site, Set: timer.site, Most: max(d.most(), 0), Exact: d.kind == constant, Ticker: timer.str == tickerSort, Wakes: wakes,
		Random: d.has(random), Server: d.has(server | reply), Uncapped: d.has(uncapped), Hidden: d.has(hidden | clock),
	})
	st.waited += max(d.most(), 0)
}

// A role is what a channel means to a retry that receives from it.
type role uint8

const (
	carries role = iota // data, or a signal from code out of sight
	paces               // the wait before the next attempt
	stops               // a context's Done, or a timer for the whole retry
	idles               // never ready
)

func (m *Machine) roleOf(ch *value) role {
	t := m.run.trial
	switch {
	case ch.isZero():
		return idles
	case ch.kind == choice:
		return m.roleOf(lastSet(ch))
	case ch.kind != thing:
		return carries
	case ch.str == doneSort && m.canEnd(ch.base):
		return stops
	case ch.str == doneSort && m.bounds(ch.base).Bounded():
		return carries
	case ch.str == doneSort:
		return idles
	case ch.str == timerSort && t != nil && ch.drawn.epoch < t.Began && !ch.base.isZero():
		return stops
	}
	return paces
}

// lastSet returns the last of a choice's values that may be other than nil.
func lastSet(v *value) *value {
	for _, alt := range slices.Backward(v.parts) {
		if !alt.isZero() {
			return alt
		}
	}
	return zero
}

// await records a wait on each timer that a channel may be.
func await(st *state, site *Site, ch *value, wakes bool) {
	for _, ch := range ch.alts() {
		if ch.kind == thing && ch.str != doneSort {
			pause(st, site, ch, wakes)
		}
	}
}

// dequeue takes what the goroutine that ran the operation has sent on a channel, if anything.
func (m *Machine) dequeue(st *state, ch *value) *value {
	if ch.kind != pointer || m.run.trial == nil {
		return nil
	}
	v := m.peek(st, ch).own(queued)
	if v != nil {
		m.store(st, ch, zero)
	}
	return v
}

func (m *Machine) receive(st *state, site *Site, ch *value) *value {
	v := m.dequeue(st, ch)
	ok := truth
	switch {
	case v != nil:
	case ch.str == doneSort && ch.base.str == expiring && m.run.trial != nil && ch.base.drawn.epoch >= m.run.trial.Began:
		pause(st, site, &value{kind: thing, str: timerSort, base: ch.base.parts[0], site: ch.base.site}, true)
		v = zero
	case ch.kind == thing && ch.str != doneSort || m.roleOf(ch) == paces:
		await(st, site, ch, false)
		v = m.fresh(site, clock)
	default:
		v = m.fresh(site, hidden)
		ok = v.part("open")
		unseenWait(st, site)
	}
	if site.Instr.Mode&ir.CommaOK != 0 {
		return tupleOf(v, ok)
	}
	return v
}

func unseenWait(st *state, site *Site) {
	if st.tries > 0 {
		st.addWait(Wait{Site: site, Most: math.Inf(1), Hidden: true, Wakes: true})
		st.waited = math.Inf(1)
	}
}
