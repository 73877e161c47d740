package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/engine"
)

// A countingWorld counts the helpers that are run apart.
type countingWorld struct {
	world
	rehearsals int
}

func (w *countingWorld) Rehearse(c *engine.Call) engine.Rehearsal {
	w.rehearsals++
	return w.world.Rehearse(c)
}

// classifiers declares helpers that are too costly to run at each call, and one that is not.
var classifiers = `
type reply struct{ status int; request *request }
type request struct{ size int }
var threshold = 500
func costly(n int) int {` + numbered(100, "n = n + 1 - 1\n") + `return n }
func class(r *reply) int { return costly(r.status) / 100 }
func severe(status int) int { if costly(status) >= threshold { return 1 }; return 0 }
func bump(r *reply) int { r.status = costly(r.status) + 1; return r.status }
func cheap(r *reply) int { return r.status / 100 }
`

func TestACostlyHelperIsRunOnceForEachQuestion(t *testing.T) {
	// Each new question takes two rehearsals: that of the helper, and that of costly within it.
	for name, test := range map[string]struct {
		body, want string
		rehearsals int
	}{
		"one question":         {`return class(&reply{status: 503})`, "5", 2},
		"the same object":      {`r := &reply{status: 503}; return class(r) + class(r)`, "10", 2},
		"an equal object":      {`return class(&reply{status: 503}) + class(&reply{status: 503})`, "10", 2},
		"what it did not read": {`return class(&reply{503, &request{1}}) + class(&reply{503, &request{2}})`, "10", 2},
		"another status":       {`return class(&reply{status: 503}) + class(&reply{status: 404})`, "9", 4},
		"a changed object":     {`r := &reply{status: 503}; n := class(r); r.status = 404; return n + class(r)`, "9", 4},
		"a changed variable":   {`threshold = 500; n := severe(503); threshold = 600; return 10*n + severe(503)`, "10", 3},
		"a helper that writes": {`r := &reply{status: 1}; s := &reply{status: 1}; bump(r); return 10*bump(s) + r.status + s.status`, "24", 2},
		"a cheap helper":       {`return cheap(&reply{status: 503})`, "5", 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := new(countingWorld)
			m := machine{engine.New(newMachine(t, "func F() int {"+test.body+"}"+classifiers).Program, w)}
			result, gaps := m.run(engine.Bystander{}, "F")
			assert.Equal(t, test.want, show(result))
			assert.Empty(t, gaps)
			assert.Equal(t, test.rehearsals, w.rehearsals)
		})
	}
}

func TestAnAnswerServesLaterRuns(t *testing.T) {
	w := new(countingWorld)
	m := machine{engine.New(newMachine(t, "func F() int { return costly(3) }; func G() int { return costly(3) + 1 }"+classifiers).Program, w)}
	m.run(engine.Bystander{}, "F")
	result, _ := m.run(engine.Bystander{}, "G")
	assert.Equal(t, "4", show(result))
	assert.Equal(t, 1, w.rehearsals)
	assert.Less(t, m.Steps, 100, "neither run pays for the helper")
}
