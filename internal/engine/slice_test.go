package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A loggingWorld takes the function named log for a logger.
type loggingWorld struct{ world }

func (loggingWorld) Logs(_ *engine.Code, in *ir.Instr) bool { return ir.Last(in.Name) == "log" }

// A callList notes the callees that a run comes to.
type callList struct {
	engine.Bystander
	slices bool
	names  []string
}

func (l *callList) Slices() bool { return l.slices }

func (l *callList) Call(c *engine.Call, callee *engine.Code) []*engine.State {
	l.names = append(l.names, ir.Last(callee.Name))
	return c.Consult(callee)
}

func TestASliceRunsOnlyWhatMatters(t *testing.T) {
	const helpers = `
var lines, total int
func log(n int)      { lines += n }
func dump() int      { return 1 }
func verbose() bool  { return lines > 0 }
func set(p *int)     { *p = 2 }
func wrap(p *int)    { w := &struct{ p *int }{p}; *w.p = 2 }
func count() int     { total++; return dump() }
func deliver(int)    { send() }`
	for name, test := range map[string]struct{ body, whole, sliced string }{
		"a write through a wrapper": {`n := 1; wrap(&n); return n`, "wrap", "wrap"},
		"a log and its operands":    {`log(dump()); return 0`, "dump log", ""},
		"a branch that only logs":   {`if verbose() { log(1) }; return 0`, "verbose log", ""},
		"a loop that only logs":     {`for range dump() { log(1) }; return 0`, "dump log", ""},
		"a result":                  {`n := dump(); log(n); return n`, "dump log", "dump"},
		"a branch to a result":      {`if verbose() { return 1 }; return 0`, "verbose", "verbose"},
		"a branch to a send":        {`if verbose() { deliver(dump()) }; return 0`, "verbose dump deliver", "verbose dump deliver"},
		"a write that is read":      {`n := 0; set(&n); return n`, "set", "set"},
		"a write that is logged":    {`n := 0; set(&n); log(n); return 0`, "set log", ""},
		"a write for the caller":    {`set(p); return 0`, "set", "set"},
		"a result nobody needs":     {`count(); return 0`, "count dump", "count"},
	} {
		t.Run(name, func(t *testing.T) {
			program := newMachine(t, "func F(p *int) int {"+test.body+"}"+helpers).Program
			for slices, want := range map[bool]string{false: test.whole, true: test.sliced} {
				calls := &callList{slices: slices}
				machine{engine.New(program, loggingWorld{})}.run(calls, "F")
				assert.Equal(t, want, strings.Join(calls.names, " "), "slices: %v", slices)
			}
		})
	}
}
