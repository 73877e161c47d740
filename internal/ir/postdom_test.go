package ir

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// graph returns a function whose blocks have the given successors.
func graph(succs [][]int) *Func {
	f := &Func{Blocks: make([]Block, len(succs))}
	for from, all := range succs {
		f.Blocks[from].Succs = all
		for _, to := range all {
			f.Blocks[to].Preds = append(f.Blocks[to].Preds, from)
		}
	}
	return f
}

func TestPostDominators(t *testing.T) {
	for name, test := range map[string]struct {
		succs [][]int
		want  []int
	}{
		"a straight line":     {[][]int{{1}, {2}, {}}, []int{1, 2, Exit}},
		"if and else":         {[][]int{{1, 2}, {3}, {3}, {}}, []int{3, 3, 3, Exit}},
		"an early return":     {[][]int{{1, 2}, {}, {}}, []int{Exit, Exit, Exit}},
		"a loop":              {[][]int{{1}, {2, 3}, {1}, {}}, []int{1, 3, 1, Exit}},
		"a loop with a break": {[][]int{{1, 3}, {2, 3}, {0}, {}}, []int{3, 3, 0, Exit}},
		"a loop with no end":  {[][]int{{1}, {1}}, []int{1, Exit}},
		"a side with no end":  {[][]int{{1, 2}, {1}, {}}, []int{Exit, Exit, Exit}},
	} {
		assert.Equal(t, test.want, graph(test.succs).PostDominators(), name)
	}
}

// returnsWithout reports whether some way from a block to a return avoids the given blocks.
func returnsWithout(succs [][]int, from int, avoid map[int]bool) bool {
	if avoid[from] {
		return false
	}
	avoid[from] = true
	return len(succs[from]) == 0 || slices.ContainsFunc(succs[from], func(to int) bool { return returnsWithout(succs, to, avoid) })
}

func TestPostDominatorsAreTheBlocksThatNoWayOutAvoids(t *testing.T) {
	const blocks = 8
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		// Each block returns or has an edge forward, so all can reach a return.
		succs := make([][]int, blocks)
		for b := range blocks - 1 {
			succs[b] = []int{b + 1 + random.IntN(blocks-b-1), random.IntN(blocks)}[:random.IntN(3)]
		}
		after := graph(succs).PostDominators()
		for b := range blocks {
			var want, got []int
			for other := range blocks {
				if other != b && !returnsWithout(succs, b, map[int]bool{other: true}) {
					want = append(want, other)
				}
			}
			for at := after[b]; at != Exit; at = after[at] {
				got = append(got, at)
			}
			assert.ElementsMatch(t, want, got, "block %d of %v", b, succs)
		}
	}
}
