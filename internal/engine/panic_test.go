package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/engine"
)

func TestRecover(t *testing.T) {
	for name, test := range map[string]struct{ source, want string }{
		"no panic":            {`func F() (n int) { defer func() { if recover() != nil { n = 2 } }(); return 1 }`, "1"},
		"its own panic":       {`func F() (n int) { defer func() { if recover() != nil { n = 2 } }(); panic("a") }`, "2"},
		"a panic on one path": {`func F(b bool) (n int) { defer func() { if recover() != nil { n = 2 } }(); if b { panic("a") }; return 1 }`, "1 | 2"},
		"the cause":           {`func F() (n int) { defer func() { n = recover().(int) }(); panic(7) }`, "7"},
		"what was written":    {`func F() (n int) { defer func() { recover(); n++ }(); n = 3; panic("a") }`, "4"},
		"a second recover":    {`func F() (n int) { defer func() { recover(); if recover() == nil { n = 4 } }(); panic("a") }`, "4"},
		"no recover":          {`func F() (n int) { defer func() { n = 2 }(); panic("a") }`, "nothing"},
		"a callee's panic": {`func fail() { panic("a") }; func call() int { fail(); return 1 }
			func F() (n int) { defer func() { if recover() != nil { n = 2 } }(); return call() }`, "2"},
		"the nearest function": {`func inner() (n int) { defer func() { recover(); n = 1 }(); panic("a") }
			func F() (n int) { defer func() { if recover() != nil { n = 2 } }(); return inner() + 10 }`, "11"},
	} {
		t.Run(name, func(t *testing.T) {
			result, gaps := newMachine(t, test.source).run(engine.Bystander{}, "F")
			assert.Equal(t, test.want, show(result))
			assert.Empty(t, gaps)
		})
	}
}
