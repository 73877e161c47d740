package ir

// A Span is the stretch of blocks, in their order, through which a register keeps a value that may be read.
type Span struct{ first, last int }

// Reaches reports whether the register may still be read on entering a block, once its phis have run.
func (s Span) Reaches(block int) bool { return s.first <= block && block <= s.last }

// Spans returns the span of each register.
func (f *Func) Spans() []Span {
	spans := make([]Span, f.Regs)
	heads := make([][]int, len(f.Blocks)) // of the loops that hold each block, or that it leaves before their last
	for b, block := range f.Blocks {
		for i := range block.Instrs {
			in := &block.Instrs[i]
			if spans[in.Dst].first = b; in.Op != Phi {
				spans[in.Dst].first++
			}
		}
		if n := len(block.Loop); n > 0 {
			for within := b; within <= block.Loop[n-1]; within++ {
				heads[within] = append(heads[within], b)
			}
		}
	}
	read := func(r Operand, b int) {
		if r < 0 {
			return
		}
		span := &spans[r]
		span.last = max(span.last, b)
		for _, head := range heads[b] {
			if loop := f.Blocks[head].Loop; head >= span.first {
				span.last = max(span.last, loop[len(loop)-1])
			}
		}
	}
	for b, block := range f.Blocks {
		for i := range block.Instrs {
			in := &block.Instrs[i]
			for edge, arg := range in.Args {
				if in.Op == Phi {
					read(arg, block.Preds[edge])
				} else {
					read(arg, b)
				}
			}
		}
	}
	return spans
}

// Phis returns the phi instructions that open the block.
func (b *Block) Phis() []Instr {
	n := 0
	for b.Instrs[n].Op == Phi {
		n++
	}
	return b.Instrs[:n]
}
