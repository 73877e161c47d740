package sim

import "slices"

// Loops returns how many loops of its own function hold the site's instruction.
func (s *Site) Loops() (loops int) {
	holds := func(block int) bool {
		instrs := s.Func.Blocks[block].Instrs
		for i := range instrs {
			if &instrs[i] == s.Instr {
				return true
			}
		}
		return false
	}
	for _, head := range s.Func.Blocks {
		if slices.ContainsFunc(head.Loop, holds) {
			loops++
		}
	}
	return loops
}
