package known

import (
	"regexp"
	"strings"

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
			results[0] = results[0].AtMost(c.Args[len(c.Args)-1].Most())
		}
	}
	return c.Returns(results...)
}
