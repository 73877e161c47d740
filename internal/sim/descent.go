package sim

import (
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// Most of a run's steps are in callees. This file decides which of them are worth it.

// descend runs a callee in full, or as a helper, or lets an unknown stand in for it.
func (c *call) descend(callee *code) []*state {
	r := c.run
	if s := r.survey; s != nil && fallible(c.sig) && c.prog.Own(c.fr.pkg) && !c.prog.Own(callee.pkg) {
		defer c.enfold(callee, len(s.ops), c.on(c.st.clone()))
	}
	if c.primes() {
		r.cycles++
		defer func() { r.cycles-- }()
	}
	switch wanted := c.wanted(callee); {
	case callee.sealed, c.fr.depth >= maxDepth, c.fr.running(callee) >= maxNested, r.steps > r.limit/2 && (r.trial == nil || !wanted):
		return c.opaque(callee)
	case wanted:
		defer func(end int) { r.helperEnd = end }(r.helperEnd)
		r.helperEnd = 0
	case callee.costly, r.helperEnd > 0 && r.steps > r.helperEnd, c.logs(callee), c.digests(), c.strays(callee), c.onlySends(callee):
		return c.opaque(callee)
	case r.helperEnd == 0:
		return c.help(callee)
	}
	return c.enter(callee)
}

// enfold makes one operation of a call into a dependency, in place of those
// that a survey has found in it, unless it has seen through to a request or to the user's code.
func (c *call) enfold(callee *code, first int, before *call) {
	s := c.run.survey
	// One that is handed no code calls the user's only as a hook, such as a dialer, unless it does so in a loop.
	plain := !slices.ContainsFunc(callee.Params, isBehaviour)
	looped := func(site *Site) bool { return site.Package() == callee.pkg && site.Loops() > 0 }
	seenThrough := func(op Op) bool {
		return op.Kind == HTTP || c.prog.Own(op.Site.Package()) && (!plain || slices.ContainsFunc(op.Site.Path(), looped))
	}
	if len(s.ops) == first || slices.ContainsFunc(s.ops[first:], seenThrough) {
		return
	}
	if s.ops = s.ops[:first]; c.remote(c.name) {
		callee.sealed = plain && c.traitsOf(callee)&sends != 0
		before.operate(Op{Kind: Remote, Name: shortName(c.name)})
	}
}

// help runs a callee that leads to no operation of interest, within a limit of its own.
func (c *call) help(callee *code) []*state {
	r, before := c.run, c.on(c.st.clone())
	limit := r.limit
	r.helperEnd, r.limit = r.steps+helperSteps, min(limit, r.steps+2*helperSteps)
	out := c.enter(callee)
	gaveUp := r.exhausted() || r.harvest != nil && len(out) == 0
	callee.costly = r.steps <= limit && gaveUp || r.steps > r.helperEnd && c.traitsOf(callee)&waits == 0 && !slices.ContainsFunc(c.sig.Results, isReference)
	r.helperEnd, r.limit = 0, limit
	if gaveUp {
		return before.opaque(callee)
	}
	return out
}

// wanted reports whether a call may lead to an operation that this run is about, or builds its request.
func (c *call) wanted(callee *code) bool {
	switch r := c.run; {
	case r.harvest == nil && r.helperEnd == 0 && len(c.sig.Results) > 0 && c.sig.Results[0].Name == "*"+requestType:
		return true
	case r.trial != nil:
		return r.trial.route[c.site.id]
	case r.survey != nil && r.helperEnd == 0:
		// No survey of the callee itself can have seen what a func value or an interface leads to here.
		t := c.traitsOf(callee)
		indirect := c.site.Instr.Op != ir.Call && t&sends != 0 || exchanges(c.sig)
		return c.prog.Open(callee.Func) || (r.cycles > 0 || indirect) && t&operates != 0
	}
	return false
}

// primes reports whether a call may make the first attempt of a loop further down in its function.
func (c *call) primes() bool {
	if c.run.survey == nil || c.run.cycles > 0 || c.run.helperEnd > 0 || !c.fr.looping {
		return false
	}
	for _, head := range c.fr.Blocks {
		for _, b := range head.Loop {
			if slices.ContainsFunc(c.fr.Blocks[b].Instrs, func(in ir.Instr) bool { return in.Op == c.site.Instr.Op && in.Name == c.site.Instr.Name }) {
				return true
			}
		}
	}
	return false
}

// mayHalt matches the names of those logging functions that may be the ones to end the process.
var mayHalt = regexp.MustCompile(`(?i)fatal|panic|exit|die|err|must|check|assert|abort|fail`)

// logs reports whether a call looks like Printf and can have no effect that matters.
func (c *call) logs(callee *code) bool {
	n := len(callee.Params)
	return len(c.sig.Results) == 0 && n > 0 && callee.Params[n-1] == ir.Type{Kind: ir.List} &&
		c.traitsOf(callee)&(sends|waits) == 0 && (c.traitsOf(callee)&halts == 0 || !mayHalt.MatchString(ir.Last(callee.Name))) &&
		!slices.ContainsFunc(callee.Params[1:], isReference)
}

// digests reports whether a survey, outside any cycle, calls something to deal with a response.
func (c *call) digests() bool {
	return c.run.survey != nil && c.run.cycles == 0 &&
		slices.ContainsFunc(c.sig.Args, func(t ir.Type) bool { return t.Name == "*"+responseType })
}

// strays reports whether a survey, outside any cycle, calls an operation that gives it nothing to send with.
func (c *call) strays(callee *code) bool {
	return c.run.survey != nil && c.run.cycles == 0 && !c.fr.first().looping && c.traitsOf(callee)&operates != 0 && fallible(c.sig) && !exchanges(c.sig) &&
		!slices.ContainsFunc(callee.Params, isBehaviour) &&
		!slices.ContainsFunc(c.sig.Results, func(t ir.Type) bool { return !t.Kind.Scalar() && t.Kind != ir.Error && t.Kind != ir.Bytes })
}

// onlySends reports whether a harvest calls an operation that returns nothing to store.
func (c *call) onlySends(callee *code) bool {
	return c.run.harvest != nil && fallible(c.sig) && len(c.sig.Results) == 1 && c.traitsOf(callee)&sends != 0
}

func isReference(t ir.Type) bool { return t.Kind == ir.Pointer || t.Kind == ir.Map }

// isBehaviour reports whether an argument may bring code of the caller's with it.
func isBehaviour(t ir.Type) bool {
	return t.Kind == ir.Function || t.Kind == ir.Interface || t.Kind == ir.List || t.Name == "*"+requestType
}
