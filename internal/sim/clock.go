package sim

import (
	"regexp"
	"time"
)

// A time is an unknown. One that is a span after a reading of the clock is capped by that span.
func clockTable() table {
	return table{
		"time.Now":      plain(func(c *call) *value { return c.now() }),
		"time.Since":    plain(func(c *call) *value { return c.between(c.args[0], c.now()) }),
		"time.Until":    plain(func(c *call) *value { return c.between(c.now(), c.args[0]).tainted(remaining) }),
		"time.Time.Sub": plain(func(c *call) *value { return c.between(c.args[1], c.args[0]) }),
		"time.Time.Add": plain(func(c *call) *value {
			return derive(c.name, c.args...).atMost(c.args[1].most())
		}),
		"time.Time.Before": plain(func(c *call) *value { return c.precedes(c.args[0], c.args[1]) }),
		"time.Time.After":  plain(func(c *call) *value { return c.precedes(c.args[1], c.args[0]) }),
		"time.Time.Format": plain(func(c *call) *value {
			v := derive(c.name, c.args...).notZero()
			if layout := c.args[1]; layout.kind == constant && !hasSeconds.MatchString(layout.str) {
				v.drawn = nil
			}
			return v
		}),
	}
}

var hasSeconds = regexp.MustCompile(`0?5\b|05`)

func (c *call) now() *value {
	return &value{id: c.site.id, taint: clock | volatile, drawn: &draw{c.epoch, c.site}}
}

// between returns the duration from one time to another.
func (c *call) between(from, to *value) *value {
	if c.simultaneous(from, to) && !from.capped && !to.capped {
		return zero.tainted(clock)
	}
	d := derive("between", from, to)
	if to.capped {
		return d.atMost(to.num).tainted(remaining)
	}
	return d
}

func (c *call) precedes(a, b *value) *value {
	if c.simultaneous(a, b) && a.capped != b.capped && a.num+b.num >= float64(time.Second) {
		return boolean(b.capped)
	}
	return limitTest(derive("precedes", a, b), a, b)
}

// simultaneous reports whether two times come from readings of the clock with no more than a
// quick failure between them. A time limit that starts anew in each turn never ends a retry.
func (c *call) simultaneous(a, b *value) bool {
	t := c.run.trial
	if t == nil || !t.last || t.outcome == TimedOut || len(c.st.waits) > 0 && c.st.struck {
		return false
	}
	inTurn := func(v *value) bool {
		return v.kind == unknown && v.taint == clock|volatile && v.drawn != nil && v.drawn.epoch >= t.turnBegan
	}
	return inTurn(a) && inTurn(b)
}
