package engine

import "github.com/retrylint/retrylint/internal/ir"

// A slice is the part of a function that can affect a request, a wait, its caller's memory or its results.
// The rest is never run. Here that is all but the last line, branch included:
//
//	if t.verbose {
//		dump, _ := httputil.DumpRequestOut(req, false)
//		log.Printf("sending %s", redact(dump))
//	}
//	return t.next.RoundTrip(req)
//
// It is found as a compiler finds dead code, by following data and control back from the instructions that have effects.
type slice struct {
	needed []bool // by the register of each instruction
	read   []bool // likewise: a needed instruction uses its result
	after  []int  // by block: where to go on if its branch is not needed
}

// sliceOf returns the slice of a function, for a caller that needs its results or for one that does not.
func (m *Machine) sliceOf(c *Code, results bool) *slice {
	cached := &c.slices[0]
	if results {
		cached = &c.slices[1]
	}
	if *cached == nil {
		*cached = newSlicer(m, c, results).run()
	}
	return *cached
}

// sliceFor returns the slice that a frame is to run, or nil for the whole function.
func (m *Machine) sliceFor(fr *Frame) *slice {
	if !m.run.slices {
		return nil
	}
	return m.sliceOf(fr.Code, !fr.unheeded)
}

// A slicer marks the instructions of one function that are needed.
type slicer struct {
	slice
	m       *Machine
	fn      *Code
	results bool

	blockOf  []int                      // by the register of each instruction
	controls [][]int                    // by block: the blocks whose branches decide whether it runs
	writers  map[ir.Operand][]*ir.Instr // by each object that the function makes: the instructions that write to it
	live     []bool                     // by block: it matters whether it runs
	pending  []*ir.Instr                // needed, with operands that are yet to be marked
}

func newSlicer(m *Machine, c *Code, results bool) *slicer {
	m.EffectsOf(c) // which finds its ring
	s := &slicer{
		slice: slice{needed: make([]bool, c.Regs), read: make([]bool, c.Regs), after: c.PostDominators()},
		m:     m, fn: c, results: results,
		blockOf: make([]int, c.Regs), controls: make([][]int, len(c.Blocks)), writers: map[ir.Operand][]*ir.Instr{}, live: make([]bool, len(c.Blocks)),
	}
	for b, block := range c.Blocks {
		for i := range block.Instrs {
			s.blockOf[block.Instrs[i].Dst] = b
		}
		if len(block.Succs) < 2 {
			continue
		}
		// A branch controls the blocks between it and the place where its two sides meet again.
		for _, succ := range block.Succs {
			for at := succ; at != s.after[b] && at != ir.Exit; at = s.after[at] {
				s.controls[at] = append(s.controls[at], b)
			}
		}
	}
	return s
}

func (s *slicer) run() *slice {
	for in := range s.fn.Instrs() {
		if s.hasEffect(in) {
			s.need(in)
		}
	}
	for len(s.pending) > 0 {
		in := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		s.follow(in)
	}
	return &slice{s.needed, s.read, s.after}
}

func (s *slicer) need(in *ir.Instr) {
	if !s.needed[in.Dst] {
		s.needed[in.Dst] = true
		s.pending = append(s.pending, in)
	}
}

// follow marks what a needed instruction depends on.
func (s *slicer) follow(in *ir.Instr) {
	block := s.blockOf[in.Dst]
	s.needBlock(block)
	if in.Op != ir.Return || s.results {
		for _, op := range in.Args {
			if def := s.fn.Def(op); def != noInstr {
				s.read[op] = true
				s.need(def)
			}
		}
	}
	for _, writer := range s.writers[in.Dst] {
		s.need(writer)
	}
	// The value of a phi depends on the edge by which its block is entered.
	if in.Op == ir.Phi {
		for _, pred := range s.fn.Blocks[block].Preds {
			s.need(s.lastOf(pred))
		}
	}
}

func (s *slicer) needBlock(block int) {
	if s.live[block] {
		return
	}
	s.live[block] = true
	for _, branch := range s.controls[block] {
		s.need(s.lastOf(branch))
	}
}

func (s *slicer) lastOf(block int) *ir.Instr {
	instrs := s.fn.Blocks[block].Instrs
	return &instrs[len(instrs)-1]
}

// hasEffect reports whether an instruction is needed for its own sake. One that
// only writes to objects that the function has made is noted, and is needed if they are.
func (s *slicer) hasEffect(in *ir.Instr) bool {
	switch in.Op {
	case ir.Return:
		return s.results
	case ir.If:
		return s.results && s.after[s.blockOf[in.Dst]] == ir.Exit
	case ir.Closure:
		return false // it has effects where it is called
	}
	if s.m.acts(s.fn, in) {
		return true
	}
	for _, w := range s.m.writesOfInstr(s.fn, in) {
		if w.root == shared || w.deep() {
			return true
		}
		object := s.fn.objectAt(in.Args[w.root])
		if object == nil {
			return true
		}
		s.writers[object.Dst] = append(s.writers[object.Dst], in)
	}
	return false
}

// objectAt returns the instruction that made the object which a pointer leads into, if it is the function's own.
func (c *Code) objectAt(pointer ir.Operand) *ir.Instr {
	switch def := c.Def(pointer); def.Op {
	case ir.Alloc, ir.MakeMap:
		return def
	case ir.FieldAddr, ir.IndexAddr, ir.Slice, ir.Box, ir.Copy:
		return c.objectAt(def.Args[0])
	}
	return nil
}
