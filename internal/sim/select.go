package sim

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// selection runs a select. In a trial, a context ends in the last turn only.
func (c *call) selection() (out []*state) {
	take := func(st *state, i int, received *value) {
		st.result = &value{kind: tuple, parts: []*value{number(float64(i)), received.part("open")}, base: received}
		out = append(out, st)
	}
	roles := make([]role, len(c.args))
	wakes, blocks := false, c.site.Instr.Mode&ir.NonBlocking == 0
	t := c.run.trial
	for i, ch := range c.args {
		if t != nil && t.last {
			break // the other cases may come first
		}
		if v := c.dequeue(c.st, ch); v != nil {
			take(c.st, i, v)
			return out
		}
	}
	for i, ch := range c.args {
		if roles[i] = c.roleOf(ch); c.sig.Args[i].Kind == ir.Other {
			roles[i] = carries // a send
		}
		wakes = wakes || c.sig.Args[i].Kind == ir.Signal || roles[i] == carries
	}
	if !blocks {
		take(c.st.clone(), -1, zero)
	} else if !c.collects() {
		c.awaitAny(roles, wakes)
	}

	for i, role := range roles {
		if role == idles || role == paces && (!blocks || c.outrun(i, roles) || c.st.ended && slices.Contains(roles, stops)) || role == stops && t != nil && !t.last && !c.st.ended && (!blocks || hasOther(roles)) {
			continue
		}
		st := c.st.clone()
		if role == stops {
			st.end()
			if ch := c.args[i]; ch.str == timerSort && ch.base.kind == constant {
				st.deadline = ch.base.num
			}
		} else if role == carries && c.sig.Args[i].Kind == ir.Signal {
			st.stopped = t != nil
		}
		take(st, i, first(c.dequeue(st, c.args[i]), c.fresh(c.site, hidden)))
	}
	return out
}

// collects reports whether a select waits for a result on a channel that its own function has made.
// A timer in such a select is a timeout, and no pause.
func (c *call) collects() bool {
	for i, ch := range c.args {
		if c.sig.Args[i].Kind == ir.Chan && ch.kind == pointer && ch.site != nil && ch.site.Func == c.fr.Func && c.fr != c.run.trial.frame() {
			return true
		}
	}
	return false
}

// outrun reports whether another timer of a select is sure to fire before that of case i.
func (c *call) outrun(i int, roles []role) bool {
	mine := c.args[i]
	for j, other := range c.args {
		if roles[j] == paces && mine.str == timerSort && other.kind == thing && mine.base.kind == constant && other.base.most() < mine.base.num {
			return c.run.trial != nil
		}
	}
	return false
}

// awaitAny records the wait of a blocking select, whichever case ends it.
func (c *call) awaitAny(roles []role, wakes bool) {
	timed, capped := false, false
	for i, role := range roles {
		capped = capped || role == stops && (c.args[i].str == timerSort || c.args[i].kind == thing && len(c.bounds(c.args[i].base).Deadlines) > 0)
	}
	for i, role := range roles {
		if ch := c.args[i]; role == paces && !c.outrun(i, roles) {
			if capped && ch.kind == thing {
				ch = ch.copy()
				ch.base = ch.base.copy()
				ch.base.taint &^= uncapped
			}
			await(c.st, c.site, ch, wakes)
			timed = true
		}
	}
	if !timed && c.receives() {
		unseenWait(c.st, c.site)
	}
}

func (c *call) receives() bool {
	for _, t := range c.sig.Args {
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
