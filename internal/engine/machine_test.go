package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/engine"
)

func TestWhatAFunctionReturns(t *testing.T) {
	for name, test := range map[string]struct{ source, want string }{
		"arithmetic":          {`func F() int { n := 7; return (n<<2 + 3) / 2 % 4 }`, "3"},
		"an argument":         {`func F(n int) int { return n + 1 }`, "?"},
		"a ceiling":           {`func F(n int) int { return 2 * min(n, 30) }`, "at most 60"},
		"text with a hole":    {`func F(id string) string { return "/orders/" + id + "/pay" }`, "/orders/?/pay"},
		"a known branch":      {`func F() int { if n := 1; n > 2 { return 3 }; return 4 }`, "4"},
		"an unknown branch":   {`func F(b bool) int { if b { return 1 }; return 2 }`, "1 | 2"},
		"one test made twice": {`func F(n int) int { if n < 5 { if n >= 5 { return 1 } }; return 2 }`, "2"},
		"a panic":             {`func F(b bool) int { n := 1; if b { n = 2; panic(n) }; return n }`, "1"},
		"a counted loop":      {`func F() (sum int) { for i := range 5 { sum += i }; return }`, "10"},
		"a goto":              {`func F() int { n := 1; again: n *= 2; if n < 20 { goto again }; return n }`, "32"},
		"a loop with no end":  {`func F() int { for n := 0; ; n++ {} }`, "nothing"},
		"what a loop leaves":  {`func F(n int) int { s := struct{ kept, sum int }{7, 0}; for range n { s.sum++ }; return s.kept }`, "7"},
		"an alias":            {`func F() int { a := new(int); b := a; *b = 5; return *a }`, "5"},
		"a copy":              {`type T struct{ n int }; func F() int { a := T{1}; b := a; b.n = 2; return a.n*10 + b.n }`, "12"},
		"a map":               {`func F() int { m := map[string]int{"a": 1}; m["b"] = 2; return m["a"] + m["b"] + m["c"] }`, "3"},
		"a slice":             {`func F() int { s := append([]int{1, 2}, 3); return len(s)*10 + s[2] }`, "33"},
		"a closure":           {`func F() int { n := 0; up := func() { n++ }; up(); up(); return n }`, "2"},
		"a deferred closure":  {`func F() (n int) { defer func() { n *= 2 }(); return 4 }`, "8"},
		"a type parameter":    {`func same[T any](v T) T { return v }; func F() int { return same(6) }`, "6"},
		"a type switch":       {`func F() int { switch any("a").(type) { case int: return 1; case string: return 2 }; return 3 }`, "2"},
		"a promoted method": {`type in struct{ n int }; type out struct{ in }; func (i in) N() int { return i.n }
			func F() int { var v interface{ N() int } = out{in{9}}; return v.N() }`, "9"},
		"options": {`type T struct{ a, b int }; func setB(n int) func(*T) { return func(t *T) { t.b = n } }
			func build(options ...func(*T)) *T { t := &T{1, 2}; for _, o := range options { o(t) }; return t }
			func F() int { t := build(setB(5)); return t.a*10 + t.b }`, "15"},
		"a private variable":   {`var limit = 3; func Raise() { limit = 8 }; func F() int { return limit }`, "3 | 8"},
		"an exported variable": {`var Limit = 3; func F() int { return Limit }`, "3 | ?"},
		"a constructor's field": {`type T struct{ limit int }; func New() *T { return &T{limit: 4} }
			func F(t *T) int { return t.limit }`, "4"},
	} {
		t.Run(name, func(t *testing.T) {
			result, gaps := newMachine(t, test.source).run(engine.Bystander{}, "F")
			assert.Equal(t, test.want, show(result))
			assert.Empty(t, gaps)
		})
	}
}

func TestAValueRemembersWhereItCameFrom(t *testing.T) {
	m := newMachine(t, `
func Jittered() int { box := &struct{ n int }{draw()}; return 100 + box.n/2 }
func Setting(n int) int { draw(); return 2 * n }
func Foreign(f func() int) int { return f() }`)
	for name, want := range map[string]engine.Taint{"Jittered": engine.Random, "Setting": engine.Given, "Foreign": engine.Hidden} {
		result, _ := m.run(engine.Bystander{}, name)
		assert.Equal(t, want, result.Taint&(engine.Random|engine.Given|engine.Hidden), name)
	}
}

func TestEffects(t *testing.T) {
	const source = `
func plain() int     { return 1 }
func once() error    { return send() }
func pause()         { sleep(); draw() }
func retry()         { for once() != nil { pause() } }
func caller()        { retry() }
func batch(ids []int) { for _, id := range ids { _ = id + 1; once() } }
func ping()          { if send() != nil { pong() } }
func pong()          { sleep(); ping() }`
	const ring = engine.Sends | engine.Waits | engine.Repeats | engine.Loops | engine.Recurs
	want := map[string]engine.Effects{
		"plain": 0, "once": engine.Sends, "pause": engine.Waits | engine.Draws, "batch": engine.Sends, "ping": ring, "pong": ring,
		"retry":  engine.Sends | engine.Waits | engine.Draws | engine.Repeats | engine.Loops,
		"caller": engine.Sends | engine.Waits | engine.Draws | engine.Repeats,
	}
	for first := range want {
		m := newMachine(t, source)
		m.EffectsOf(m.code(first))
		for name, effects := range want {
			assert.Equal(t, effects, m.EffectsOf(m.code(name)), "%s, asked after %s", name, first)
		}
	}
}

// A follower takes every call for one that matters.
type follower struct{ engine.Bystander }

func (follower) Call(c *engine.Call, callee *engine.Code) []*engine.State {
	return c.FollowApart(callee)
}

// long declares a function that returns 1, after more steps than a helper may take.
var long = "func long(n int) int {\n" + numbered(2500, "n = n*3 + #\n") + "return n*draw()*0 + 1 }\n"

func TestEveryStopIsRecorded(t *testing.T) {
	m := newMachine(t, "func Long(n int) int { return long(n) }\nfunc Deep() int { return down0() }\n"+long+
		numbered(40, "func down#() int { return down@() }\n")+"func down40() int { return 1 }\n"+
		"func Nested(n int) int {\n"+numbered(30, "for range n {\n")+"n = n + 1\n"+numbered(30, "}\n")+"return n }")

	result, gaps := m.run(engine.Bystander{}, "Long")
	assert.Equal(t, "?", show(result))
	require.Len(t, gaps, 1)
	assert.Equal(t, "the call at p.go:1 takes too many steps", gaps[0].String())
	assert.True(t, gaps[0].Helper)

	result, gaps = m.run(follower{}, "Long")
	assert.Equal(t, "1", show(result), "a call that matters has more steps than a helper")
	assert.Empty(t, gaps)

	result, gaps = m.run(follower{}, "Deep")
	assert.Equal(t, "?", show(result))
	require.Len(t, gaps, 1)
	assert.Equal(t, engine.DepthLimit, gaps[0].Limit)

	_, gaps = m.run(follower{}, "Nested")
	assert.Equal(t, []engine.Gap{{Limit: engine.StepLimit}}, gaps)
}

func TestEachCallHasItsOwnBudget(t *testing.T) {
	m := newMachine(t, long+"func inner() int { return 2 }; func helper() int { return inner() }\n"+
		"func Many(n int) int { return 0"+numbered(20, " + long(n)")+" }\n"+
		"func Late(n int) int {\n"+numbered(5000, "n = n*3 + #\n")+"return helper() }")

	result, gaps := m.run(follower{}, "Many")
	assert.Equal(t, "20", show(result))
	assert.Empty(t, gaps)

	result, gaps = m.run(engine.Bystander{}, "Late")
	assert.Equal(t, "2", show(result), "a helper's own callees are read, however late it is called")
	assert.Empty(t, gaps)
}

func TestARunLeavesNothingBehind(t *testing.T) {
	source := long + `
type T struct{ n int }
var shared = &T{3}
func Writes() int { shared.n = 9; return shared.n }
func Reads() int  { return shared.n }
func Dear(n int) int { return long(n) }`
	names := []string{"Writes", "Reads", "Dear"}
	for _, name := range names {
		alone, _ := newMachine(t, source).run(follower{}, name)
		used := newMachine(t, source)
		for _, other := range names {
			used.run(engine.Bystander{}, other)
		}
		after, _ := used.run(follower{}, name)
		assert.Equal(t, show(alone), show(after), name)
	}
}

func TestValuesAreBounded(t *testing.T) {
	m := newMachine(t, "type pair struct{ a, b any }\n"+
		"func Text() string { s := \"ab\"\n"+numbered(60, "s += s\n")+"return s }\n"+
		"func Tree() any { var v any = 1\n"+numbered(60, "v = pair{v, v}\n")+"return v }")

	text, _ := m.run(engine.Bystander{}, "Text")
	assert.Regexp(t, `^(ab){1,1000}\?$`, show(text))

	var size func(*engine.Value) int
	size = func(v *engine.Value) int {
		n := 1
		for _, f := range v.Fields {
			n += size(f.Value)
		}
		return n
	}
	tree, _ := m.run(engine.Bystander{}, "Tree")
	assert.Less(t, size(tree), 10_000)
}
