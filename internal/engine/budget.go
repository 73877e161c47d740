package engine

import "fmt"

// Work is counted in steps, each an instruction run on one path, so that results depend on neither
// the machine nor the host. A call that matters and a call of a helper each get a budget of their
// own, which no other code draws on: what is found does not depend on what ran before.
const (
	// useSteps is the budget of a call that leads to what a run is about. The way from
	// a method of a large SDK down to its transport takes a few thousand steps.
	useSteps = 30_000
	// helperSteps is that of any other call. It covers a backoff or a classifier of errors, and no parser.
	helperSteps = 1500
	// stepsPerRegister is allowed on top for the length of a run's first function, so that a long one is run to its end.
	stepsPerRegister = 40
	// runSteps ends a run, however its budgets stand. It takes about a second.
	runSteps = 2_000_000

	// maxDepth is how many calls deep the machine looks: a retry, its callback, an SDK's layers and a few transports.
	maxDepth = 24
	// maxNested is how many of those may be of one function, as when a helper's callback uses that helper too.
	maxNested = 2
)

// A budget is the steps that a call may take.
type budget struct {
	// Past follow, calls are no longer followed, so that the function may still finish. Past stop, it is given up.
	follow, stop int
	helper       bool
	overran      map[*Code]bool // the helpers that were given up. They are not tried again under this budget.
}

func newBudget(now, steps int) budget { return budget{follow: now + steps, stop: now + 2*steps} }

func (b *budget) extend(steps int) { b.follow, b.stop = b.follow+steps, b.stop+steps }

func (r *run) exhausted() bool { return r.steps > min(r.budget.stop, runSteps) }

// spent reports whether the run has no steps left for following calls.
func (m *Machine) spent() bool { return m.run.steps > min(m.run.budget.follow, runSteps/2) }

// Renew gives the run a new budget, as for one more turn of a cycle, unless it has been given up.
func (m *Machine) Renew() {
	if !m.run.exhausted() {
		m.run.budget = newBudget(m.run.steps, useSteps)
	}
}

// InHelper reports whether the run is within a call of [Call.Consult].
func (m *Machine) InHelper() bool { return m.run.budget.helper }

// A Gap is code that a run wanted to read, and did not.
type Gap struct {
	Site   *Site // of the call; nil if the run itself was given up
	Callee *Code
	Limit  WorkLimit
	Helper bool // the call was of a helper, or within one
}

// A WorkLimit is a reason for a gap.
type WorkLimit uint8

// The work limits.
const (
	StepLimit WorkLimit = iota
	DepthLimit
)

func (g Gap) String() string {
	switch {
	case g.Site == nil:
		return "it takes too many steps"
	case g.Limit == DepthLimit:
		return fmt.Sprintf("the call at %s is nested too deep", g.Site)
	}
	return fmt.Sprintf("the call at %s takes too many steps", g.Site)
}

// Follow runs a callee under the current budget.
func (c *Call) Follow(callee *Code) []*State {
	switch {
	case c.Frame.Depth >= maxDepth, c.Frame.running(callee) >= maxNested:
		return c.giveUp(callee, DepthLimit, c.InHelper())
	case c.spent():
		return c.giveUp(callee, StepLimit, c.InHelper())
	}
	return c.enter(callee)
}

// FollowApart runs a callee under a new budget.
func (c *Call) FollowApart(callee *Code) []*State {
	return c.under(newBudget(c.run.steps, useSteps+stepsPerRegister*callee.Regs), callee)
}

// Consult runs a helper: a callee that matters for its results alone. It and the calls within it share a small budget.
func (c *Call) Consult(callee *Code) []*State {
	switch {
	case c.InHelper():
		return c.Follow(callee)
	case c.run.budget.overran[callee]:
		return c.giveUp(callee, StepLimit, true)
	}
	b := newBudget(c.run.steps, helperSteps)
	b.helper = true
	return c.under(b, callee)
}

// under runs a callee under another budget, or else skips it. The current one is not charged.
func (c *Call) under(b budget, callee *Code) []*State {
	r, before := c.run, c.On(c.State.Clone())
	outer, began := r.budget, r.steps
	r.budget = b
	out := c.Follow(callee)
	overran := r.exhausted()
	r.budget = outer
	r.budget.extend(r.steps - began)
	if !overran {
		return out
	}
	if r.budget.overran == nil {
		r.budget.overran = map[*Code]bool{}
	}
	r.budget.overran[callee] = b.helper
	return before.giveUp(callee, StepLimit, b.helper)
}

func (c *Call) giveUp(callee *Code, limit WorkLimit, helper bool) []*State {
	c.run.gaps = append(c.run.gaps, Gap{c.Site, callee, limit, helper})
	return c.Skip(callee)
}

// Skip lets the world stand in for a callee, by its summary.
func (c *Call) Skip(callee *Code) []*State { return c.world.Unread(c, callee) }
