package ir

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"sort"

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

// loopStatements returns a function's for statements and labels, in order.
func loopStatements(fn *ssa.Function) (stmts []ast.Stmt) {
	if fn.Syntax() == nil {
		return nil
	}
	for n := range ast.Preorder(fn.Syntax()) {
		switch n.(type) {
		case *ast.LabeledStmt, *ast.ForStmt, *ast.RangeStmt:
			stmts = append(stmts, n.(ast.Stmt))
		}
	}
	return stmts
}

// loopPos finds the statement that makes a loop: the label that names its
// head, or else the innermost for statement around all its instructions that is not taken.
func loopPos(stmts []ast.Stmt, taken map[token.Pos]bool, head string, blocks []Block, members []int) token.Pos {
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
	before := sort.Search(len(stmts), func(i int) bool { return stmts[i].Pos() > first })
	for _, stmt := range slices.Backward(stmts[:before]) {
		if label, ok := stmt.(*ast.LabeledStmt); ok && label.Label.Name == head || !ok && last < stmt.End() && !taken[stmt.Pos()] {
			return stmt.Pos()
		}
	}
	return first
}

// Pick returns the instruction by which the loop that a block heads takes another element of a collection in every turn, or nil.
func (f *Func) Pick(head int, def func(Operand) *Instr) *Instr {
	block := &f.Blocks[head]
	var counters []Operand // that go up or down by one step, on every way round
	for i := range block.Instrs {
		in := &block.Instrs[i]
		if in.Op == Next {
			return in
		}
		if in.Op != Phi || in.Type.Kind != Int {
			continue
		}
		var next []Operand
		for edge, arg := range in.Args {
			if block.Preds[edge] >= head {
				next = append(next, arg)
			}
		}
		if next = slices.Compact(next); len(next) == 1 && def(next[0]).Op == Binary && def(next[0]).Args[0] == in.Dst {
			counters = append(counters, in.Dst, next[0])
		}
	}
	for _, b := range block.Loop {
		for i := range f.Blocks[b].Instrs {
			if in := &f.Blocks[b].Instrs[i]; (in.Op == IndexAddr || in.Op == Index) && slices.Contains(counters, in.Args[1]) && f.reads(block, in) && !f.OnlyShown(in, def) {
				return in
			}
		}
	}
	return nil
}

// reads reports whether a loop reads an element, and does not only store one there.
func (f *Func) reads(head *Block, element *Instr) bool {
	return element.Op == Index || slices.ContainsFunc(head.Loop, func(b int) bool {
		return slices.ContainsFunc(f.Blocks[b].Instrs, func(in Instr) bool { return in.Op != Store && slices.Contains(in.Args, element.Dst) })
	})
}
