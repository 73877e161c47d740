package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/engine"
)

// A skipper runs no callee, and lets its footprint stand for it.
type skipper struct{ engine.Bystander }

func (skipper) Call(c *engine.Call, callee *engine.Code) []*engine.State {
	c.Disturb(callee, c.Args, engine.Hidden)
	return c.Returns()
}

func TestAFootprintDisturbsOnlyWhatIsWritten(t *testing.T) {
	const declarations = `
type policy struct{ Attempts, Limit int }
type client struct{ Calls int; Policy *policy }
func reset(p *policy) { p.Attempts = 0 }
`
	cells := []string{"c.Calls", "p.Attempts", "p.Limit"}
	for name, test := range map[string]struct{ body, want string }{
		"a read":             {`_ = c.Calls + c.Policy.Limit`, ""},
		"a field":            {`c.Calls++`, "c.Calls"},
		"through a pointer":  {`c.Policy.Limit = 9`, "p.Limit"},
		"through a callee":   {`reset(c.Policy)`, "p.Attempts"},
		"through a closure":  {`func() { c.Calls = 9 }()`, "c.Calls"},
		"on one path":        {`if c.Calls > 5 { c.Policy.Limit = 9 }`, "p.Limit"},
		"a whole struct":     {`*c.Policy = policy{}`, "p.Attempts p.Limit"},
		"a copy":             {`own := *c.Policy; reset(&own)`, ""},
		"an object it makes": {`reset(&policy{})`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			for _, call := range []string{"touch(c)", "go touch(c)"} {
				var disturbed []string
				for _, cell := range cells {
					m := newMachine(t, "func F() int { p := &policy{1, 1}; c := &client{1, p}; "+call+"; return "+cell+" }\n"+
						"func touch(c *client) {"+test.body+"}"+declarations)
					if result, _ := m.run(skipper{}, "F"); show(result) != "1" {
						disturbed = append(disturbed, cell)
					}
				}
				assert.Equal(t, test.want, strings.Join(disturbed, " "), call)
			}
		})
	}
}

func TestASliceKeepsACallThatWritesThroughAClosure(t *testing.T) {
	m := newMachine(t, `func set(p *int) { func() { *p = 2 }() }; func F() int { n := 1; set(&n); return n }`)
	result, _ := m.run(engine.Bystander{}, "F")
	assert.Equal(t, "2", show(result))
}
