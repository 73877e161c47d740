package retry

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// Most of a survey's steps are in callees. This file decides which of them are worth it.

// Call implements [engine.Observer].
func (s *survey) Call(c *engine.Call, callee *engine.Code) []*engine.State {
	s.ran[callee.Name] = true
	if c.Sig.Fallible() && c.Frame.Own && !callee.Own {
		defer s.enfold(c.On(c.State.Clone()), callee, len(s.ops))
	}
	if s.cycles == 0 && !c.InHelper() && repeatedLater(c) {
		s.cycles++
		defer func() { s.cycles-- }()
	}
	switch wanted := s.wanted(c, callee); {
	case wanted && c.Frame.Depth == 0:
		return c.FollowApart(callee) // each use has a budget of its own
	case wanted:
		return c.Follow(callee)
	case c.OnlyLogs(), s.cycles == 0 && (slices.ContainsFunc(c.Sig.Args, known.IsResponse) || strays(c, callee)):
		return c.Skip(callee)
	}
	return c.Consult(callee)
}

// wanted reports whether a call may lead to an operation that the survey is about, or builds its request.
func (s *survey) wanted(c *engine.Call, callee *engine.Code) bool {
	if c.InHelper() {
		return false
	}
	// No survey of the callee itself can have seen what a func value or an interface leads to here.
	effects := c.EffectsOf(callee)
	indirect := c.Site.Instr.Op != ir.Call && effects&engine.Sends != 0 || known.Exchanges(c.Sig)
	return buildsRequest(c) || s.open(callee.Name) || (s.cycles > 0 || indirect) && effects&engine.Operates != 0
}

func buildsRequest(c *engine.Call) bool {
	return !c.InHelper() && len(c.Sig.Results) > 0 && known.IsRequest(c.Sig.Results[0])
}

// repeatedLater reports whether a call may make the first attempt of a loop further down in its function.
func repeatedLater(c *engine.Call) bool {
	if c.EffectsOf(c.Frame.Code)&engine.Loops == 0 {
		return false
	}
	for in := range c.Frame.LoopInstrs() {
		if in.Op == c.Site.Instr.Op && in.Name == c.Site.Instr.Name {
			return true
		}
	}
	return false
}

// strays reports whether a call is of an operation that gives the survey nothing to send with.
func strays(c *engine.Call, callee *engine.Code) bool {
	plain := func(t ir.Type) bool { return t.Kind.Scalar() || t.Kind == ir.Error || t.Kind == ir.Bytes }
	return c.EffectsOf(callee)&engine.Operates != 0 && c.Sig.Fallible() && !known.Exchanges(c.Sig) &&
		c.EffectsOf(c.Frame.First().Code)&engine.Loops == 0 && !slices.ContainsFunc(callee.Params, isBehaviour) && Every(c.Sig.Results, plain)
}

// isBehaviour reports whether an argument may bring code of the caller's with it.
func isBehaviour(t ir.Type) bool {
	return t.Kind == ir.Function || t.Kind == ir.Interface || t.Kind == ir.List || known.IsRequest(t)
}

// enfold makes one operation of a call into a dependency, in place of those from an
// index on that were found in it, unless the survey saw through to a request or to the user's code.
func (s *survey) enfold(c *engine.Call, callee *engine.Code, first int) {
	// One that is handed no code calls the user's only as a hook, such as a dialer, unless it does so in a loop.
	plain := !slices.ContainsFunc(callee.Params, isBehaviour)
	looped := func(site *engine.Site) bool { return site.Package() == callee.Package && site.Loops() > 0 }
	seenThrough := func(op known.Op) bool {
		return op.Kind == known.Exchange || op.Site.Own() && (!plain || slices.ContainsFunc(op.Site.Path(), looped))
	}
	if len(s.ops) == first || slices.ContainsFunc(s.ops[first:], seenThrough) {
		return
	}
	if s.ops = s.ops[:first]; s.world.Remote(c.Name) {
		s.world.Operate(c, known.Remote, nil)
	}
}
