package known

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// randomSources matches the functions of the standard library whose results are random.
var randomSources = regexp.MustCompile(`^(math/rand(/v2)?\.(Rand\.)?(Int|Uint|Float|N$|Exp|Norm|Perm|Read)|crypto/rand\.)`)

func drawsRandom(name string) bool {
	return strings.Contains(name, "rand") && randomSources.MatchString(name)
}

func (c call) mark() *engine.Mark { return &engine.Mark{Epoch: c.Epoch, Site: c.Site} }

func (c call) randomValue() *value {
	return &value{ID: c.Site.ID(), Taint: engine.Random | engine.Volatile, Drawn: c.mark(), NonZero: true}
}

func (c call) drawRandom() []*state {
	v := c.randomValue()
	if len(c.Args) > 0 && c.Args[0].Str == seeded {
		v.Taint &^= engine.Random // all clients draw the same numbers
	}
	if ir.Last(c.Name) == "Read" && len(c.Args) > 0 {
		c.Store(c.State, c.Args[len(c.Args)-1], v)
	}
	results := c.unknownResults(v)
	if c.Sig.Fallible() {
		results[len(results)-1] = engine.Zero
	}
	if c.Name == "crypto/rand.Int" {
		results[0] = results[0].AtMost(c.Args[1].Most())
	} else if len(results) > 0 && c.Sig.Results[0].Kind.Numeric() || ir.Last(c.Name) == "N" {
		results[0].NonZero = false
		switch name := ir.Last(c.Name); {
		case strings.HasPrefix(name, "Float"):
			results[0] = results[0].AtMost(1)
		case len(c.Args) > 0 && (strings.HasSuffix(name, "n") || strings.HasSuffix(name, "N")):
			if results[0] = results[0].AtMost(c.Args[len(c.Args)-1].Most()); results[0].Most() == 1 {
				results[0] = engine.Zero // the bound is not drawn
			}
		}
	}
	return c.Returns(results...)
}

// A source of random numbers whose seed is a constant is a thing of this sort.
const seeded = "seeded"

func seedTable() table {
	source := func(c call) []*state {
		if slices.ContainsFunc(c.Args, func(arg *value) bool { return arg.Kind != engine.Constant && arg.Str != seeded }) {
			return c.standardCall()
		}
		return c.Returns(&value{Kind: engine.Thing, ID: c.Site.ID(), Str: seeded})
	}
	return table{"math/rand.NewSource math/rand.New math/rand/v2.NewPCG math/rand/v2.New": {run: source}}
}

// jitterStep runs a sum or a comparison in which a jitter comes to nothing. Otherwise it returns nil.
func jitterStep(in *ir.Instr, st *state, a, b *value) *value {
	floor := func(v *value) uint64 { return engine.HashText(v.ID, "floor") }
	switch in.Token {
	case token.ADD:
		wait, jitter := a, b
		if a.Has(engine.Random) {
			wait, jitter = b, a
		}
		switch {
		case wait.Kind != engine.Constant || wait.Num < float64(time.Millisecond) || !jitter.Has(engine.Random):
		case in.Type.Kind == ir.Duration && wait.Num >= float64(100*time.Millisecond) && jitter.Most() <= float64(time.Microsecond):
			return wait // a count of nanoseconds is lost in it
		case jitter.Most() < wait.Num:
			st.Note(floor(engine.Arithmetic(token.ADD, in.Type.Kind, a, b)), wait)
		}
	case token.GTR, token.GEQ: // a ceiling that the wait has reached before its jitter is added
		if a.Has(engine.Random) && b.Kind == engine.Constant && st.Fact(floor(a)) != nil && st.Fact(floor(a)).Num >= b.Num {
			return engine.True
		}
	}
	return nil
}
