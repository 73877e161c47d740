package sim

import (
	"go/token"
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A Course is the way that a trial took through the package being analysed. Fixes are placed by it.
type Course struct {
	// Branches is by the position of each condition that was tested: that of its operator, or of its opening bracket.
	Branches map[token.Pos]Sides
	// Statuses are those that the reply's was compared with.
	Statuses []int
}

// Sides tells how a condition can come out.
type Sides struct{ True, False bool }

func (c *Course) branched(cond *ir.Instr, paths [2]*state) {
	pos := cond.Source.Pos()
	if !pos.IsValid() {
		return
	}
	if c.Branches == nil {
		c.Branches = map[token.Pos]Sides{}
	}
	was := c.Branches[pos]
	c.Branches[pos] = Sides{True: was.True || paths[0] != nil, False: was.False || paths[1] != nil}
}

func (c *Course) named(reply, other *value) {
	if reply.has(status) && other.kind == constant && !slices.Contains(c.Statuses, int(other.num)) {
		c.Statuses = append(c.Statuses, int(other.num))
	}
}

// Fit returns about how many attempts the cycle makes, under an outcome, until its waits add up to
// a span of nanoseconds. It returns 0 if they are not known, or if there are none.
func (l *Loop) Fit(op Op, outcome Outcome, span float64) float64 {
	const sample = 30 // turns, after which the waits are taken to have stopped growing
	t, states := l.begin(op, outcome)
	r := &run{trial: t}
	var turns, waited float64
	l.m.during(r, func() {
		for ; turns < sample && waited < span && len(states) > 0 && r.steps < r.limit/2; turns++ {
			states = t.turn(l.m, states)
			for _, st := range states {
				waited = max(waited, st.waited)
			}
		}
	})
	if waited == 0 || math.IsInf(waited, 0) {
		return 0
	}
	return turns * max(1, span/waited)
}
