package known

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// Select implements [engine.World].
func (w *World) Select(c *engine.Call) []*state { return call{c, w}.selection() }

func (c call) selection() (out []*state) {
	take := func(st *state, i int, received *value) {
		st.Result = &value{Kind: engine.Tuple, Parts: []*value{engine.Number(float64(i)), received.Part("open")}, Base: received}
		out = append(out, st)
	}
	roles := make([]role, len(c.Args))
	wakes, blocks := false, c.Site.Instr.Mode&ir.NonBlocking == 0
	s, ended := c.stage(), c.past().Ended
	for i, ch := range c.Args {
		if s.Late {
			break // the other cases may come first
		}
		if v := c.dequeue(c.State, ch); v != nil {
			take(c.State, i, v)
			return out
		}
	}
	for i, ch := range c.Args {
		if roles[i] = c.roleOf(ch); c.Sig.Args[i].Kind == ir.Other {
			roles[i] = carries // a send
		}
		wakes = wakes || c.Sig.Args[i].Kind == ir.Signal || roles[i] == carries
	}
	if !blocks {
		take(c.State.Clone(), -1, engine.Zero)
	} else if !c.collects() {
		c.awaitAny(roles, wakes)
	}

	for i, role := range roles {
		if role == idles || role == paces && (!blocks || c.outrun(i, roles) || ended && slices.Contains(roles, stops)) || role == stops && s.watches() && !s.Late && !ended && (!blocks || hasOther(roles)) {
			continue
		}
		st := c.State.Clone()
		if role == stops {
			c.on(st).endBy(c.Args[i])
			if ch := c.Args[i]; ch.Str == timerSort && ch.Base.Kind == engine.Constant {
				c.history(st).Deadline = ch.Base.Num
			}
		} else if role == carries && c.Sig.Args[i].Kind == ir.Signal {
			c.history(st).Stopped = true
		}
		take(st, i, cmp.Or(c.dequeue(st, c.Args[i]), c.Fresh(c.Site, engine.Hidden).From(c.Move(c.Site, engine.Taken))))
	}
	return out
}

// collects reports whether a select waits for a result on a channel that its own function has made.
// A timer in such a select is a timeout, and no pause.
func (c call) collects() bool {
	for i, ch := range c.Args {
		if c.Sig.Args[i].Kind == ir.Chan && ch.Kind == engine.Pointer && ch.Site != nil && ch.Site.Func == c.Frame.Code && c.Frame != c.stage().Frame {
			return true
		}
	}
	return false
}

// outrun reports whether another timer of a select is sure to fire before that of case i.
func (c call) outrun(i int, roles []role) bool {
	mine := c.Args[i]
	for j, other := range c.Args {
		if roles[j] == paces && mine.Str == timerSort && other.Kind == engine.Thing && mine.Base.Kind == engine.Constant && other.Base.Most() < mine.Base.Num {
			return c.stage().watches()
		}
	}
	return false
}

// awaitAny records the wait of a blocking select, whichever case ends it.
func (c call) awaitAny(roles []role, wakes bool) {
	timed, capped := false, false
	for i, role := range roles {
		capped = capped || role == stops && c.expiry(c.Args[i]) != 0
	}
	for i, role := range roles {
		if ch := c.Args[i]; role == paces && !c.outrun(i, roles) {
			if capped && ch.Kind == engine.Thing {
				ch = ch.Copy()
				ch.Base = ch.Base.Copy()
				ch.Base.Taint &^= engine.Uncapped
			}
			c.await(c.State, c.Site, ch, wakes)
			timed = true
		}
	}
	if !timed && c.receives() {
		c.unseenWait(c.State, c.Site)
	}
}

func (c call) receives() bool {
	for _, t := range c.Sig.Args {
		if t.Kind == ir.Other {
			return false
		}
	}
	return true
}

func hasOther(roles []role) bool {
	for _, role := range roles {
		if role == carries || role == paces {
			return true
		}
	}
	return false
}
