package ir

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// findLoop fills in the loop that a block heads, and reports whether there is one.
func findLoop(blocks []Block, head int) bool {
	var members map[int]bool
	var visit func(int)
	visit = func(b int) {
		if b >= head && !members[b] {
			members[b] = true
			for _, pred := range blocks[b].Preds {
				visit(pred)
			}
		}
	}
	for _, pred := range blocks[head].Preds {
		if pred >= head {
			if members == nil {
				members = map[int]bool{head: true}
			}
			visit(pred)
		}
	}
	if members == nil {
		return false
	}
	blocks[head].Loop = slices.Sorted(maps.Keys(members))
	return true
}

// loopPos finds the statement that makes a loop: the label that names its
// head, or else the innermost for statement around all its instructions.
func loopPos(fn *ssa.Function, head *ssa.BasicBlock, blocks []Block, members []int) token.Pos {
	if fn.Syntax() == nil {
		return token.NoPos
	}
	var first, last token.Pos
	for _, b := range members {
		for i := range blocks[b].Instrs {
			if in := &blocks[b].Instrs[i]; in.Op != Phi && in.Source.pos.IsValid() {
				if !first.IsValid() || in.Source.pos < first {
					first = in.Source.pos
				}
				last = max(last, in.Source.pos)
			}
		}
	}
	pos := first
	ast.Inspect(fn.Syntax(), func(n ast.Node) bool {
		if n == nil || n.Pos() > first {
			return false
		}
		switch n := n.(type) {
		case *ast.LabeledStmt:
			if n.Label.Name == head.Comment {
				pos = n.Pos()
			}
		case *ast.ForStmt, *ast.RangeStmt:
			if last < n.End() {
				pos = n.Pos()
			}
		}
		return n.End() > first || isLabel(n)
	})
	return pos
}

func isLabel(n ast.Node) bool {
	_, ok := n.(*ast.LabeledStmt)
	return ok
}
