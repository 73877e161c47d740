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
