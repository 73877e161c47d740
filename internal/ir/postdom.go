package ir

// Exit stands for the return from a function, as the post-dominator of a block.
const Exit = -1

// PostDominators returns the immediate post-dominator of each block: the nearest block
// that every way on from it passes. It is Exit if there is none, as for a block that never returns.
//
// The algorithm is that of Cooper, Harvey and Kennedy, on the reversed graph.
func (f *Func) PostDominators() []int {
	// Number the blocks in postorder from the exit, which gets the highest number.
	exit := len(f.Blocks)
	number := make([]int, exit+1)
	seen := make([]bool, exit)
	var order []int
	var visit func(int)
	visit = func(b int) {
		seen[b] = true
		for _, pred := range f.Blocks[b].Preds {
			if !seen[pred] {
				visit(pred)
			}
		}
		number[b], order = len(order), append(order, b)
	}
	last := make([]bool, exit) // the blocks that lead straight to the exit
	for b := range f.Blocks {
		if len(f.Blocks[b].Succs) == 0 {
			last[b] = true
			visit(b)
		}
	}
	for b := exit - 1; b >= 0; b-- {
		if !seen[b] {
			last[b] = true // it is in a loop with no way out
			visit(b)
		}
	}
	number[exit] = len(order)

	const undefined = -2
	after := make([]int, exit+1)
	for b := range after {
		after[b] = undefined
	}
	after[exit] = exit
	meet := func(a, b int) int {
		for a != b {
			if number[a] < number[b] {
				a = after[a]
			} else {
				b = after[b]
			}
		}
		return a
	}
	for changed := true; changed; {
		changed = false
		for i := len(order) - 1; i >= 0; i-- {
			b, nearest := order[i], undefined
			if last[b] {
				nearest = exit
			}
			for _, succ := range f.Blocks[b].Succs {
				switch {
				case after[succ] == undefined:
				case nearest == undefined:
					nearest = succ
				default:
					nearest = meet(nearest, succ)
				}
			}
			if after[b] != nearest {
				after[b], changed = nearest, true
			}
		}
	}
	for b, block := range after {
		if block == exit {
			after[b] = Exit
		}
	}
	return after[:exit]
}
