package sim

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A cycle is code that may run again: a loop, a function that calls itself, or a library's retry.
type cycle struct {
	fr   *frame
	head int // a block, recursion or library
	call *Site
	// turn runs it once, and returns the paths that come back to its start and those that leave.
	turn func(in []*state) (again []*state, exits []exit)

	library *Library
	chosen  *Site  // where its policy was made
	ctx     *value // that it is given
}

// The heads of cycles that are not loops.
const (
	recursion = -1 - iota
	library
)

func (c *cycle) site() *Site {
	if c.head == library {
		return c.call
	}
	source := c.fr.Source
	if c.head != recursion {
		source = c.fr.Blocks[c.head].Source
	}
	return &Site{Caller: c.fr.call, Func: c.fr.Func, Source: source, id: hash(^c.fr.id, uint64(c.head))}
}

// How far a cycle is run turn by turn, while no path leaves it.
const (
	maxTurns     = 40
	maxTurnSteps = 6000
)

// iterate runs a cycle to its end. It follows the turns one by one while their
// number is known, and then runs one that stands for all the rest.
func (m *Machine) iterate(c *cycle, in []*state) (out []exit) {
	r := m.run
	start, firstStep := cloneAll(in), r.steps
	mark := r.survey.mark()
	live := c.head != recursion || r.survey != nil && m.traitsOf(c.fr.code)&recurs != 0
	if live && r.survey != nil && c.fr.caller != nil && c.head != library {
		live = !m.prog.Dull(c.site())
	}
	if live {
		r.cycles++
		defer func() { r.cycles-- }()
	}

	if live && len(in) > 0 && in[0].struck {
		r.sessions++
		defer func() { r.sessions-- }()
	}

	before, turns := start, 0
	for widened := false; ; turns++ {
		again, exits := c.turn(in)
		out = append(out, exits...)
		if len(again) == 0 || widened || r.exhausted() {
			bequeath(again, exits)
			break
		}
		m.epoch++
		in = m.settle(again)
		left := slices.ContainsFunc(exits, func(e exit) bool { return !e.st.stopped })
		if widened = left || turns == maxTurns || r.steps-firstStep > maxTurnSteps; widened {
			m.widen(m.mergeAll(before), in)
		} else {
			before = cloneAll(in)
		}
	}
	if r.survey != nil && turns > 0 && (r.helperEnd == 0 || c.head == library) && !r.exhausted() {
		m.watch(c, start, mark)
	}
	return out
}

// bequeath lets the exits of a cycle's last turn stand for the paths that would leave it later.
func bequeath(again []*state, exits []exit) {
	for _, st := range again {
		for _, e := range exits {
			e.st.worlds, e.st.replies = e.st.worlds|st.worlds, e.st.replies|st.replies
		}
	}
}

// reenter handles a call of a function that is already running, as a jump back to its start.
// It reports false for any other call, such as that of one helper from within its own callback.
func (m *Machine) reenter(c *call, callee *code, args []*value) bool {
	fr := c.fr
	for fr != nil && (fr.code != callee || !sameTask(fr, args)) {
		fr = fr.caller
	}
	if fr == nil {
		return false
	}
	if t := m.run.trial; t != nil && t.outside(fr) {
		m.halt(c.st)
		return true
	}
	if s := m.run.survey; s != nil {
		s.recursions = append(s.recursions, c.site)
	}
	c.st.regs = registersOf(args)
	fr.again = append(fr.again, c.st)
	return true
}

// sameTask reports whether a function is called again with the same callbacks, receiver and strings.
func sameTask(fr *frame, args []*value) bool {
	for i, now := range args {
		before := fr.args[i]
		callback := before.kind == function && now.kind == function
		receiver := i == 0 && len(fr.Params) > 0 && fr.Params[0].Kind == ir.Pointer && before.kind == pointer && now.kind == pointer
		subject := i < len(fr.Params) && fr.Params[i].Kind == ir.String
		if (callback || receiver || subject) && before.id != now.id {
			return false
		}
	}
	return true
}
