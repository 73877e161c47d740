package runawaywait

import (
	"go/token"
	"math"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A growth is what becomes of the waits of a retry that goes on failing for as long as it can.
type growth struct {
	// Waits are the longest after each attempt, in nanoseconds. One that is not known is NaN.
	Waits []float64
	// Series is the arithmetic that multiplies from turn to turn. It is nil if there is none, or if a library does that out of sight.
	Series *progression
	// Collapse is the number of the wait that an overflow makes zero or negative, or 0. Panics says that a random source is given it.
	Collapse int
	Panics   bool

	Stoppable bool // a context or a stop channel can end the retry
	Unsure    bool // so can a deadline or a test that the code does not show
	Assumed   bool // a count that is a setting was taken at some value

	tests []*test
}

// A grower is an experiment that gives each number one value, and lets integers overflow.
type grower struct {
	retry.Experiment
	growth
	turn    int
	series  []*progression
	wrapped bool // something has overflowed
}

const (
	// maxGrown is how many turns a grower runs. Waits that gain a fifth each overflow within those.
	maxGrown = 200
	// someCeiling stands for a duration that is a setting, where a wait is compared with it.
	someCeiling = float64(time.Minute)
	// endless is a wait so long that no ceiling is meant to allow it.
	endless = float64(365 * 24 * time.Hour)
)

// grow runs the retry under an outcome for as long as anything in it multiplies. A setting counts
// at the largest value in sight, and a random number at its bound.
func grow(r *retry.Retry, o known.Outcome) growth {
	g := new(grower)
	whole := g.Run(r, o, g, func(states []*engine.State) {
		for ; len(states) > 0 && g.goesOn(); g.turn++ {
			var exits []engine.Exit
			states, exits = g.Turn(states)
			g.Unsure = g.Unsure || slices.ContainsFunc(exits, hiddenEnd)
		}
	})
	if multiplies(g.Waits) || g.Collapse > 0 {
		ends, patience := r.ExitReasons(o)
		g.Stoppable, g.Unsure = ends&retry.BySignal != 0, g.Unsure || !whole || ends&retry.ByTime != 0 && math.IsInf(patience, 1)
		g.endAfter(patience)
	}
	return g.growth
}

// endAfter drops the waits that a time limit leaves no room for.
func (g *growth) endAfter(patience float64) {
	if math.IsInf(patience, 1) {
		return
	}
	for i, w := range g.Waits {
		patience -= w
		if !(patience > 0) { // a wait that is not known may take all the time
			g.Waits, g.Collapse, g.Panics = g.Waits[:i], 0, false
			return
		}
	}
}

// hiddenEnd reports whether a path leaves on an answer that may change from turn to turn, and that is no reading of the clock.
func hiddenEnd(e engine.Exit) bool {
	return retry.ExitReasonOf(e.State) == retry.ByCount && retry.LastTest(e.State).By&engine.Volatile != 0
}

// goesOn reports whether another turn may show more.
func (g *grower) goesOn() bool {
	if !g.wrapped {
		g.choose()
	}
	n := len(g.Waits)
	switch {
	case g.Collapse > 0, g.Unsure, g.turn >= maxGrown, n > 0 && g.Waits[n-1] >= endless:
		return false
	case g.wrapped:
		return g.Series != nil && g.turn < len(g.Series.Results)+64 // by then each bit has been shifted out
	}
	return g.turn <= 2*minSeries || g.Series != nil && g.stillMultiplies(g.Series) || multiplies(g.Waits)
}

func (g *grower) stillMultiplies(s *progression) bool {
	return s.first+len(s.Results) >= g.turn-1 && multiplies(s.Results)
}

// choose picks the series that the others follow from: a power, or else one that feeds itself.
func (g *grower) choose() {
	rank := func(s *progression) int {
		switch {
		case s == nil || !g.stillMultiplies(s):
			return 0
		case s.Exponents != nil:
			return 3
		case s.feeds:
			return 2
		}
		return 1
	}
	for _, s := range g.series {
		if rank(s) > rank(g.Series) {
			g.Series = s
		}
	}
}

// Perform implements [known.Scenario]. Only a wait that another attempt follows counts.
func (g *grower) Perform(c *engine.Call, op known.Op) (watched bool) {
	before := retry.HistoryOf(c.State)
	watched = g.Experiment.Perform(c, op)
	if !watched || before.Sent || before.Tries == 0 {
		return watched
	}
	for len(g.Waits) < before.Tries {
		g.Waits = append(g.Waits, 0)
	}
	for _, w := range before.Waits {
		if w.Wrapped && w.Most <= 0 && g.Collapse == 0 {
			g.Collapse = before.Tries
		}
		if math.IsInf(w.Most, 1) || w.Server {
			w.Most = math.NaN()
		}
		g.Waits[before.Tries-1] = max(g.Waits[before.Tries-1], w.Most)
	}
	return true
}

// Witness implements [known.Witness].
func (g *grower) Witness(c *engine.Call) {
	if bound := known.BadBound(c); bound != nil && bound.Has(engine.Wrapped) && g.Collapse == 0 {
		g.Collapse, g.Panics = retry.HistoryOf(c.State).Tries, true
	}
}

// Step implements [engine.Observer].
func (g *grower) Step(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	if !in.Type.Kind.Numeric() || result == nil {
		return result
	}
	arg := func(i int) *engine.Value { return largest(fr.Operand(st, in.Args[i])) }
	switch {
	case in.Compares():
		g.weigh(fr.Site(in).As("left"), arg(0), arg(1))
		g.weigh(fr.Site(in).As("right"), arg(1), arg(0))
		if result.Kind != engine.Constant {
			return g.compare(fr, in, st, result)
		}
	case in.Op == ir.Binary:
		x, y := arg(0), arg(1)
		if in.Token == token.SUB && fr.Operand(st, in.Args[1]).Has(engine.Random) && x.Kind == engine.Constant {
			return x.After(y) // the least that is drawn leaves the most
		}
		if x.Kind == engine.Constant && y.Kind == engine.Constant {
			result = engine.Wrap(in.Token, in.Type, x, y).From(result.Moved)
			g.record(fr, in, st, x, y, result)
		}
	case in.Op == ir.Convert:
		g.recordPower(fr, in.Args[0], st)
		result = largest(result)
		if in.Type.Kind != ir.Float {
			result = engine.WrapFloat(result)
		}
	case in.Op == ir.Builtin && (in.Name == "min" || in.Name == "max"):
		result = arg(0)
		for i := 1; i < len(in.Args); i++ {
			result = extreme(in, result, arg(i))
		}
	case in.Op == ir.Load || in.Op == ir.Field:
		if result.Kind == engine.Choice {
			result = largest(result)
		}
	}
	g.wrapped = g.wrapped || result.Has(engine.Wrapped)
	return result
}

// extreme is min or max. A ceiling that is a setting is taken to be a low one.
func extreme(in *ir.Instr, x, y *engine.Value) *engine.Value {
	if in.Name == "min" && x.Kind != y.Kind {
		x, y = someLimit(x, in.Type.Kind), someLimit(y, in.Type.Kind)
	}
	return engine.Extreme(in.Name == "min", x, y)
}

// compare decides a test of a number against a setting.
func (g *grower) compare(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	x, y := fr.Operand(st, in.Args[0]), fr.Operand(st, in.Args[1])
	if (x.Taint|y.Taint)&(engine.Clock|engine.Reply) != 0 {
		return result
	}
	g.Assumed = g.Assumed || in.Type.Kind == ir.Int && (retry.IsSetting(x) || retry.IsSetting(y))
	countsDown := func(v *engine.Value) bool { return v.Kind == engine.Unknown && v.Moved != nil }
	g.Unsure = g.Unsure || in.Type.Kind == ir.Int && (countsDown(x) || countsDown(y)) // from a number out of sight
	x, y = someLimit(largest(x), in.Type.Kind), someLimit(largest(y), in.Type.Kind)
	if x.Kind != engine.Constant || y.Kind != engine.Constant {
		return result
	}
	return engine.Compare(in.Token, in.Type.Kind, x, y)
}

// largest returns a constant for a random number with a bound, and for a setting that has values in sight.
func largest(v *engine.Value) *engine.Value {
	if v.Kind == engine.Unknown && v.Has(engine.Random) && v.Capped {
		return engine.Number(v.Num).After(v).Without(engine.Volatile)
	}
	best := v
	for _, alt := range v.Alts() {
		if alt.Kind == engine.Constant && (alt.Num > 0 || alt.Moved != nil) && (best.Kind != engine.Constant || alt.Num > best.Num) {
			best = alt
		}
	}
	return best
}

// someLimit returns a low cap or ceiling for a setting that has no value in sight.
func someLimit(v *engine.Value, k ir.Kind) *engine.Value {
	switch {
	case v.Kind == engine.Constant || v.Has(engine.Clock|engine.Reply|engine.Random):
		return v
	case k == ir.Duration:
		return engine.Number(someCeiling)
	}
	return engine.Number(retry.SomeCount)
}

// record adds the result of an operation on constants to its series.
func (g *grower) record(fr *engine.Frame, in *ir.Instr, st *engine.State, x, y, result *engine.Value) {
	g.recordPower(fr, in.Args[0], st)
	g.recordPower(fr, in.Args[1], st)
	doubles := in.Token == token.ADD && x.Num == y.Num // wait += wait
	scales := in.Token == token.MUL || in.Token == token.SHL || doubles
	if !scales || g.wrapped || result.Has(engine.Wrapped) {
		return
	}
	s := g.add(fr.Site(in), result.Num)
	if in.Token == token.SHL && in.Args[1] >= 0 {
		s.Exponents = append(s.Exponents[:min(len(s.Exponents), len(s.Results)-1)], y.Num)
	}
	if n := len(s.Results); n > 1 {
		near := func(v *engine.Value) bool { return math.Abs(v.Num/s.Results[n-2]-1) < 0.01 }
		s.feeds = near(x) || near(y)
	}
}

// recordPower adds an operand to its series, if a call of math.Pow or its like has given it.
func (g *grower) recordPower(fr *engine.Frame, op ir.Operand, st *engine.State) {
	def, v := fr.Def(op), fr.Operand(st, op)
	if def.Op == ir.Call && (def.Name == "math.Pow" || def.Name == "math.Exp2") && v.Kind == engine.Constant && !g.wrapped {
		s := g.add(fr.Site(def), v.Num)
		s.Exponents = append(s.Exponents[:min(len(s.Exponents), len(s.Results)-1)], fr.Operand(st, def.Args[len(def.Args)-1]).Most())
	}
}

// add makes a number the result that a site gives in this turn, in place of any earlier one.
func (g *grower) add(site *engine.Site, n float64) *progression {
	i := slices.IndexFunc(g.series, func(s *progression) bool { return s.Site.Same(site) })
	if i < 0 {
		i, g.series = len(g.series), append(g.series, &progression{Site: site, first: g.turn})
	}
	g.series[i].put(g.turn, n)
	return g.series[i]
}

// weigh adds a number to its test, given what it is compared with.
func (g *grower) weigh(side *engine.Site, n, other *engine.Value) {
	if g.wrapped || n.Kind != engine.Constant || other.Kind != engine.Constant {
		return
	}
	i := slices.IndexFunc(g.tests, func(t *test) bool { return t.Site.Same(side) })
	if i < 0 {
		i, g.tests = len(g.tests), append(g.tests, &test{progression: progression{Site: side, first: g.turn}})
	}
	g.tests[i].put(g.turn, n.Num)
	if n.Num <= other.Num {
		g.tests[i].below = g.turn
	}
}
