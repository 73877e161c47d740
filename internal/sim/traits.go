package sim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// traits tell what a function may do, itself or through the functions that it names.
type traits uint8

const (
	sends    traits = 1 << iota // an HTTP request, or something else known to be remote
	defers                      // to a func value or an interface that can fail
	waits                       // on the clock
	draws                       // a random number
	halts                       // the process
	repeats                     // something that may fail, in a loop
	recurs                      // it calls itself; not inherited from callees
	operates = sends | defers
)

func (m *Machine) traitsOf(c *code) traits {
	if !c.traced {
		c.traced = true
		for _, k := range c.Consts {
			if k.Func != "" {
				c.traits |= m.traitsNamed(k.Func, true)
			}
		}
		for in := range c.Instrs() {
			c.traits |= m.instrTraits(in)
		}
		if c.traits &^= recurs; c.traits&operates != 0 && m.callsItself(c) {
			c.traits |= recurs
		}
		if c.looping = m.loops(c); c.looping {
			c.traits |= repeats
		}
	}
	return c.traits
}

func (m *Machine) instrTraits(in *ir.Instr) traits {
	switch {
	case in.Op == ir.Closure:
		return m.traitsNamed(in.Name, true)
	case !in.IsCall():
		return 0
	case exchanges(in.Call):
		return sends | m.traitsNamed(in.Name, true)
	case in.Op == ir.Call:
		return m.traitsNamed(in.Name, fallible(in.Call))
	case in.Op == ir.Invoke && m.standard(in.Call.Args[0].Name):
		return 0
	case fallible(in.Call) || in.Op == ir.CallValue && reportsBack(in.Call):
		return defers
	}
	return 0
}

func (m *Machine) traitsNamed(name string, canFail bool) traits {
	if n, ok := m.native(name); ok {
		return n.traits
	}
	if c := m.named(name); c != nil {
		return m.traitsOf(c)
	}
	switch {
	case ends(name):
		return halts
	case drawsRandom(name):
		return draws
	case canFail && m.remote(name) && !converts(name):
		return sends
	}
	return 0
}

// loops reports whether a function has a cycle with an operation in it: a loop, or a call of itself.
func (m *Machine) loops(c *code) bool {
	for _, head := range c.Blocks {
		for _, b := range head.Loop {
			instrs := c.Blocks[b].Instrs
			for i := range instrs {
				if m.mayOperate(c, &instrs[i]) {
					return true
				}
			}
		}
	}
	return c.traits&recurs != 0
}

// mayOperate reports whether an instruction of a function may lead to an operation.
func (m *Machine) mayOperate(c *code, in *ir.Instr) bool {
	switch {
	case m.instrTraits(in)&operates != 0:
		return true
	case in.Op == ir.CallValue:
		return c.traits&sends != 0 && c.makesClosure()
	}
	return in.Op == ir.Call && fallible(in.Call) && m.named(in.Name) == nil && m.remote(in.Name)
}

func (c *code) makesClosure() bool {
	for in := range c.Instrs() {
		if in.Op == ir.Closure {
			return true
		}
	}
	return false
}

// callsItself reports whether a function calls itself, directly or through one other.
func (m *Machine) callsItself(c *code) bool {
	callsIt := func(from *code) bool {
		for in := range from.Instrs() {
			if in.Op == ir.Call && in.Name == c.Name {
				return true
			}
		}
		return false
	}
	for in := range c.Instrs() {
		if in.Op == ir.CallValue && c.Captures > 0 && c.callsCapture(in) {
			return true
		}
		if in.Op == ir.Call {
			if callee := m.named(in.Name); callee != nil && callee.pkg == c.pkg && callsIt(callee) {
				return true
			}
		}
	}
	return false
}

// callsCapture reports whether a function literal calls a captured variable of its own shape, which may hold itself.
func (c *code) callsCapture(call *ir.Instr) bool {
	if !slices.Equal(call.Call.Args[1:], c.Params) {
		return false
	}
	c.prepare()
	load := c.def(call.Args[0])
	return load.Op == ir.Load && int(load.Args[0]) >= len(c.Params) && int(load.Args[0]) < len(c.Params)+c.Captures
}

// Starts reports whether a function is worth a survey for its own sake: it
// sends a request, hands work to a retry library, or has a cycle with an operation.
func (m *Machine) Starts(fn *ir.Func) bool {
	c := m.named(fn.Name)
	if m.traitsOf(c)&(operates|repeats) == 0 {
		return false
	}
	for in := range fn.Instrs() {
		if !in.IsCall() && in.Op != ir.Closure {
			continue
		}
		if literal := m.named(in.Name); in.Op == ir.Closure && literal != nil && m.traitsOf(literal)&recurs != 0 {
			return true
		}
		if n, ok := m.native(calleeName(in)); ok && n.traits&operates != 0 || in.IsCall() && exchanges(in.Call) {
			return true
		}
	}
	return c.looping
}

// calleeName returns the full name of the function, or of the interface's method, that is called.
func calleeName(in *ir.Instr) string {
	if in.Op == ir.Invoke {
		return in.Call.Args[0].Name + "." + in.Name
	}
	return in.Name
}

// Helps reports whether a function of a dependency may retry for its caller.
func (m *Machine) Helps(fn *ir.Func) bool {
	c := m.named(fn.Name)
	if c == nil {
		return false
	}
	t := m.traitsOf(c)
	return t&repeats != 0 && (t&waits != 0 || slices.ContainsFunc(fn.Params, func(p ir.Type) bool { return p.Kind == ir.Function }))
}

// fallible reports whether a call's last result is an error.
func fallible(sig *ir.Signature) bool {
	return len(sig.Results) > 0 && sig.Results[len(sig.Results)-1].Kind == ir.Error
}

var connects = regexp.MustCompile(`Dial|Connect|Open|Client|Session|Lookup|Get|Post|Fetch|Send|Query|Call|Invoke|Exchange|Download|Upload|Clone|Ping`)

// converts reports whether a function out of sight, though its package uses the
// network, most likely does not: it has no receiver, and a name like a parser's.
func converts(name string) bool {
	_, rest := ir.Split(name)
	return !strings.Contains(rest, ".") && !connects.MatchString(rest)
}

// reportsBack reports whether a func value that returns no error could still be an attempt:
// it is told at most which one it is, and answers with a flag or an object.
func reportsBack(sig *ir.Signature) bool {
	told := func(t ir.Type) bool {
		return t.Kind != ir.Int && t.Kind != ir.Duration && t.Kind != ir.Context && t.Kind != ir.Error
	}
	return len(sig.Results) > 0 && !slices.ContainsFunc(sig.Args[1:], told) &&
		slices.Contains([]ir.Kind{ir.Bool, ir.Pointer, ir.Struct, ir.Interface}, sig.Results[len(sig.Results)-1].Kind)
}

// exchanges reports whether a call turns an HTTP request into a response.
func exchanges(sig *ir.Signature) bool {
	return len(sig.Results) == 2 && sig.Results[0].Name == "*"+responseType && fallible(sig) && requestArg(sig) >= 0
}

func requestArg(sig *ir.Signature) int {
	return slices.IndexFunc(sig.Args, func(t ir.Type) bool { return t.Name == "*"+requestType })
}
