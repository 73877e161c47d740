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
func severe(r *reply, err error) bool { return err != nil || costly(r.status) >= threshold }
func bump(r *reply, err error) bool { r.status = costly(r.status) + 1; return err != nil }
func cheap(r *reply, err error) bool { return r.status >= 500 }
`

func TestACostlyHelperIsRunOnceForEachQuestion(t *testing.T) {
	// Each body returns true.
	for name, test := range map[string]struct {
		body       string
		rehearsals int
	}{
		"one question":         {`return severe(&reply{status: 503}, nil)`, 1},
		"the same object":      {`r := &reply{status: 503}; return severe(r, nil) && severe(r, nil)`, 1},
		"an equal object":      {`return severe(&reply{status: 503}, nil) && severe(&reply{status: 503}, nil)`, 1},
		"what it did not read": {`return severe(&reply{503, &request{1}}, nil) && severe(&reply{503, &request{2}}, nil)`, 1},
		"another status":       {`return severe(&reply{status: 503}, nil) && !severe(&reply{status: 404}, nil)`, 2},
		"a changed object":     {`r := &reply{status: 503}; was := severe(r, nil); r.status = 404; return was && !severe(r, nil)`, 2},
		"a changed variable":   {`r := &reply{status: 503}; threshold = 500; was := severe(r, nil); threshold = 600; return was && !severe(r, nil)`, 2},
		"a helper that writes": {`r, s := &reply{status: 1}, &reply{status: 1}; bump(r, nil); bump(s, nil); return r.status+s.status == 4`, 1},
		"a cheap helper":       {`return cheap(&reply{status: 503}, nil)`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := new(countingWorld)
			m := machine{engine.New(newMachine(t, "func F() bool {"+test.body+"}"+classifiers).Program, w)}
			result, gaps := m.run(engine.Bystander{}, "F")
			assert.Equal(t, show(engine.True), show(result))
			assert.Empty(t, gaps)
			assert.Equal(t, test.rehearsals, w.rehearsals)
		})
	}
}

func TestAnAnswerServesLaterRuns(t *testing.T) {
	w := new(countingWorld)
	source := numbered(2, "func F#() bool { return severe(&reply{status: 503}, nil) }\n") + classifiers
	m := machine{engine.New(newMachine(t, source).Program, w)}
	m.run(engine.Bystander{}, "F0")
	result, _ := m.run(engine.Bystander{}, "F1")
	assert.Equal(t, show(engine.True), show(result))
	assert.Equal(t, 1, w.rehearsals)
	assert.Less(t, m.Steps, 100, "neither run pays for the helper")
}
