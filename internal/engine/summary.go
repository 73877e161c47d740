package engine

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// Effects summarize what a function may do, itself or through the functions that it names.
// They decide whether it is worth running, and stand in for it where it is not run.
type Effects uint16

// The effects.
const (
	Sends     Effects = 1 << iota // it talks to another machine
	Defers                        // it calls a func value or an interface that can fail
	Delegates                     // it calls any func value, or an interface that is not the standard library's
	Waits                         // it waits on the clock
	Draws                         // it draws a random number
	Halts                         // it ends the process
	Keyed                         // it names an idempotency key
	Repeats                       // it has a cycle with an operation in it

	// The rest are not passed on to callers.

	Loops  // the cycle is its own
	Recurs // that cycle is a call of itself

	Operates  = Sends | Defers
	inherited = Loops - 1
)

// EffectsOf returns the summary of a function.
func (m *Machine) EffectsOf(c *Code) Effects {
	if !c.summarized {
		s := summarizer{m: m, index: map[*Code]int{}}
		s.visit(c)
	}
	return c.effects
}

// A summarizer finds the rings of functions that name each other, by Tarjan's algorithm.
// All in a ring have the same effects, so it makes no difference which is asked about first.
type summarizer struct {
	m     *Machine
	index map[*Code]int // in stack
	stack []*Code
}

// visit summarizes a function and its callees, but for those in a ring with one further down the stack. It returns the lowest index of those.
func (s *summarizer) visit(c *Code) (low int) {
	low = len(s.stack)
	s.index[c], s.stack = low, append(s.stack, c)
	for _, name := range c.Names() {
		if model, ok := s.m.Model(name); ok {
			c.effects |= model.Effects
		} else if callee := s.m.Named(name); callee != nil {
			if at, seen := s.index[callee]; !callee.summarized && seen {
				low = min(low, at)
			} else if !callee.summarized {
				low = min(low, s.visit(callee))
			}
			c.effects |= callee.effects & inherited
		}
	}
	for in := range c.Instrs() {
		if in.IsCall() {
			c.effects |= s.m.world.Effects(in) & inherited
		} else if in.Op == ir.FieldAddr && s.m.world.KeyName(in.Name) != "" {
			c.effects |= Keyed
		}
	}
	for _, k := range c.Consts {
		if name, _ := s.m.world.KeyInText(k.Str); name != "" || k.Str != "" && len(k.Str) < maxName && s.m.world.KeyName(TextKey+k.Str) != "" {
			c.effects |= Keyed
		}
	}
	if low == s.index[c] {
		s.m.closeRing(s.stack[low:])
		s.stack = s.stack[:low]
	}
	return low
}

// maxName is longer than the name of any header or field.
const maxName = 48

// maxRing is how many functions may call each other in turn to make one retry. A larger ring is a parser or an interpreter.
const maxRing = 4

func (m *Machine) closeRing(ring []*Code) {
	var all Effects
	for _, c := range ring {
		all |= c.effects
	}
	for _, c := range ring {
		c.effects, c.summarized, c.ring = all, true, ring[0]
	}
	for _, c := range ring {
		if all&Operates != 0 && (c.callsCapture() || m.reaches(c, c, ring, maxRing)) {
			c.effects |= Recurs
		}
		if c.effects&Recurs != 0 || m.loopsOverOperation(c) {
			c.effects, all = c.effects|Loops, all|Repeats
		}
	}
	for _, c := range ring {
		c.effects |= all
	}
}

// reaches reports whether one function calls another, by at most so many calls within a ring.
func (m *Machine) reaches(from, to *Code, ring []*Code, calls int) bool {
	if len(ring) > maxRing {
		calls = min(calls, 2)
	}
	for in := range from.Instrs() {
		name := in.Name
		if in.Op == ir.CallValue && in.Mode&ir.Deferred != 0 {
			name = from.Def(in.Args[0]).Name // defer func() { ... }()
		} else if in.Op != ir.Call && in.Op != ir.Closure || in.Mode&ir.Go != 0 && calls < maxRing {
			continue
		}
		if callee := m.Named(name); callee == to || calls > 1 && slices.Contains(ring, callee) && m.reaches(callee, to, ring, calls-1) {
			return true
		}
	}
	return false
}

// callsCapture reports whether a function literal calls a captured variable of its own shape, which may hold itself.
func (c *Code) callsCapture() bool {
	if c.Captures == 0 {
		return false
	}
	for in := range c.Instrs() {
		if in.Op == ir.CallValue && slices.Equal(in.Call.Args[1:], c.Params) {
			load := c.Def(in.Args[0])
			if load.Op == ir.Load && int(load.Args[0]) >= len(c.Params) && int(load.Args[0]) < len(c.Params)+c.Captures {
				return true
			}
		}
	}
	return false
}

func (m *Machine) loopsOverOperation(c *Code) bool {
	for head := range c.Blocks {
		if m.LoopOperates(c, head) && m.Walk(c, head) == nil {
			return true
		}
	}
	return false
}

// LoopOperates reports whether a block heads a loop that may lead to something remote.
func (m *Machine) LoopOperates(c *Code, head int) bool {
	return slices.ContainsFunc(c.Blocks[head].Loop, func(block int) bool { return m.OperationsOf(c)[block] != 0 })
}

// OperationsOf tells for each block of a function how it may lead to something remote: by Sends or Defers.
func (m *Machine) OperationsOf(c *Code) []Effects {
	if c.operations == nil {
		c.operations = make([]Effects, len(c.Blocks))
		for b, block := range c.Blocks {
			for i := range block.Instrs {
				c.operations[b] |= m.operation(c, &block.Instrs[i])
			}
		}
	}
	return c.operations
}

func anyInLoop(c *Code, head int, holds func(*ir.Instr) bool) bool {
	for _, b := range c.Blocks[head].Loop {
		for i := range c.Blocks[b].Instrs {
			if holds(&c.Blocks[b].Instrs[i]) {
				return true
			}
		}
	}
	return false
}

// Walk returns where a loop takes its elements, if all it does is walk through a collection: it does not wait between
// them, and has no key to share among them. Most loops are such, and this spares them being run. Else it returns nil.
func (m *Machine) Walk(c *Code, head int) *Site {
	site, ok := c.walks[head]
	if ok {
		return site
	}
	waits := func(in *ir.Instr) bool {
		e := m.EffectsOfInstr(in)
		paced := in.IsCall() && slices.ContainsFunc(in.Call.Args, func(t ir.Type) bool { return t.Kind == ir.Duration })
		return in.Op == ir.Select || in.Op == ir.Receive || (e&Waits != 0 || paced) && e&Sends == 0
	}
	if pick := c.Pick(head, c.Def); pick != nil && m.EffectsOf(c)&Keyed == 0 && !anyInLoop(c, head, waits) {
		site = &Site{Func: c, Instr: pick, Source: cmp.Or(pick.Source, c.Blocks[head].Source)}
	}
	if c.walks == nil {
		c.walks = map[int]*Site{}
	}
	c.walks[head] = site
	return site
}

// operation tells how an instruction of a function may lead to something remote.
func (m *Machine) operation(c *Code, in *ir.Instr) Effects {
	if e := m.EffectsOfInstr(in) & Operates; e != 0 {
		return e
	}
	// A func value may be one of the function's own literals.
	if in.Op == ir.CallValue && m.EffectsOf(c)&Sends != 0 && slices.ContainsFunc(c.Names(), c.Encloses) {
		return Defers
	}
	return 0
}

// EffectsOfInstr returns those of a call, or of the function that a closure is made of.
func (m *Machine) EffectsOfInstr(in *ir.Instr) (e Effects) {
	if in.IsCall() {
		e = m.world.Effects(in)
	}
	if in.Op != ir.Call && in.Op != ir.Closure {
		return e
	}
	if model, ok := m.Model(in.Name); ok {
		return e | model.Effects
	}
	if callee := m.Named(in.Name); callee != nil {
		return e | m.EffectsOf(callee)&inherited
	}
	return e
}

// EffectsWith returns the effects of a call, with those of the functions that it is given.
func (c *Call) EffectsWith(callee *Code) Effects {
	effects := c.EffectsOf(callee)
	for _, arg := range c.Args {
		if arg.Kind != Function {
			continue
		}
		if fn := c.Named(arg.Str); fn != nil {
			effects |= c.EffectsOf(fn) & inherited
		}
	}
	return effects
}

// OnlyLogs reports whether a call has no results, and only logs, traces or counts.
func (c *Call) OnlyLogs() bool {
	return len(c.Sig.Results) == 0 && c.Site.Instr.IsCall() && c.world.Logs(c.Frame.Code, c.Site.Instr)
}
