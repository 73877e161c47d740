package known

import (
	"regexp"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
)

// A time is an unknown. One that is a span after a reading of the clock is capped by that span.
func clockTable() table {
	return table{
		"time.Now":      plain(func(c call) *value { return c.now() }),
		"time.Since":    plain(func(c call) *value { return c.between(c.Args[0], c.now()) }),
		"time.Until":    plain(func(c call) *value { return c.between(c.now(), c.Args[0]).Tainted(engine.Remaining) }),
		"time.Time.Sub": plain(func(c call) *value { return c.between(c.Args[1], c.Args[0]) }),
		"time.Time.Add": plain(func(c call) *value {
			return engine.Derive(c.Name, c.Args...).AtMost(c.Args[1].Most())
		}),
		"time.Time.Before": plain(func(c call) *value { return c.precedes(c.Args[0], c.Args[1]) }),
		"time.Time.After":  plain(func(c call) *value { return c.precedes(c.Args[1], c.Args[0]) }),
		"time.Time.Format": plain(func(c call) *value {
			v := engine.Derive(c.Name, c.Args...).NotZero()
			if layout := c.Args[1]; layout.Kind == engine.Constant && !hasSeconds.MatchString(layout.Str) {
				v.Drawn = nil
			}
			return v
		}),
	}
}

var hasSeconds = regexp.MustCompile(`0?5\b|05`)

func (c call) now() *value {
	return &value{ID: c.Site.ID(), Taint: engine.Clock | engine.Volatile, Drawn: c.mark()}
}

// between returns the duration from one time to another.
func (c call) between(from, to *value) *value {
	if c.simultaneous(from, to) && !from.Capped && !to.Capped {
		return engine.Zero.Tainted(engine.Clock)
	}
	d := engine.Derive("between", from, to)
	if to.Capped {
		return d.AtMost(to.Num).Tainted(engine.Remaining)
	}
	return d
}

func (c call) precedes(a, b *value) *value {
	if c.simultaneous(a, b) && a.Capped != b.Capped && a.Num+b.Num >= float64(time.Second) {
		return engine.Boolean(b.Capped)
	}
	return engine.LimitTest(engine.Derive("precedes", a, b), a, b)
}

// simultaneous reports whether two times come from readings of the clock with no more than a
// quick failure between them. A time limit that starts anew in each turn never ends a retry.
func (c call) simultaneous(a, b *value) bool {
	s, h := c.stage(), c.past()
	if !s.Late || s.Outcome == TimedOut || len(h.Waits) > 0 && h.Sent {
		return false
	}
	inTurn := func(v *value) bool {
		return v.Kind == engine.Unknown && v.Taint == engine.Clock|engine.Volatile && v.Drawn != nil && v.Drawn.Epoch >= s.Turn
	}
	return inTurn(a) && inTurn(b)
}
