package ir

// A RegSet is a set of registers.
type RegSet []uint64

// Has reports whether register r is in the set.
func (s RegSet) Has(r int) bool { return s[r/64]&(1<<(r%64)) != 0 }

func (s RegSet) add(r Operand) {
	if r >= 0 {
		s[r/64] |= 1 << (r % 64)
	}
}

// Live returns, for each block, the registers that may still be read once its phis have run.
func (f *Func) Live() []RegSet {
	width := f.Regs/64 + 1
	all := make(RegSet, width*(len(f.Blocks)+1))
	live := make([]RegSet, len(f.Blocks))
	for b := range live {
		live[b] = all[b*width : (b+1)*width]
	}
	set, through := all[len(f.Blocks)*width:], make(RegSet, width)
	for changed := true; changed; {
		changed = false
		for b := len(f.Blocks) - 1; b >= 0; b-- {
			clear(set)
			for _, succ := range f.Blocks[b].Succs {
				copy(through, live[succ])
				f.Blocks[succ].beforePhis(through, b)
				for i := range set {
					set[i] |= through[i]
				}
			}
			instrs := f.Blocks[b].Instrs
			for i := len(instrs) - 1; i >= 0 && instrs[i].Op != Phi; i-- {
				set[instrs[i].Dst/64] &^= 1 << (instrs[i].Dst % 64)
				for _, arg := range instrs[i].Args {
					set.add(arg)
				}
			}
			for i, bits := range set {
				if live[b][i] != bits {
					live[b][i], changed = bits, true
				}
			}
		}
	}
	return live
}

// Phis returns the phi instructions that open the block.
func (b *Block) Phis() []Instr {
	n := 0
	for b.Instrs[n].Op == Phi {
		n++
	}
	return b.Instrs[:n]
}

// beforePhis turns what is live after the block's phis into what is live on the edge from pred.
func (b *Block) beforePhis(live RegSet, pred int) {
	phis := b.Phis()
	for i := range phis {
		live[phis[i].Dst/64] &^= 1 << (phis[i].Dst % 64)
	}
	for edge, from := range b.Preds {
		if from == pred {
			for i := range phis {
				live.add(phis[i].Args[edge])
			}
		}
	}
}
