package known

import (
	"go/token"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// Disowns reports whether a condition tests the field in which a reply tells a failure that its
// status does not, as in "reply.Code != 0" or "reply.Success". It returns the side on which there is one.
func Disowns(fr *engine.Frame, cond *ir.Instr) (side int, ok bool) {
	if cond.Op != ir.Binary {
		return 1, words.Success.MatchString(ir.Last(fr.FieldRead(cond)))
	}
	if cond.Token != token.EQL && cond.Token != token.NEQ || cond.Args[1] >= 0 || !testsFault(fr, cond) {
		return 0, false
	}
	k := fr.Consts[^cond.Args[1]]
	if cond.Token == token.EQL {
		side = 1
	}
	return side, k == ir.Const{} || k.Num == http.StatusOK || words.Success.MatchString(k.Str)
}

// Absolves reports whether a condition sends every failing code in a reply's body to a return, as in
// "if task.Code >= 400". It returns the other side, on which the code tells of no failure.
func Absolves(fr *engine.Frame, cond *ir.Instr) (side int, ok bool) {
	if cond.Op != ir.Binary || cond.Token != token.GEQ && cond.Token != token.LSS || cond.Args[1] >= 0 {
		return 0, false
	}
	if cond.Token == token.GEQ {
		side = 1
	}
	return side, fr.Consts[^cond.Args[1]].Num == http.StatusBadRequest && testsFault(fr, cond) && returnsOn(fr, cond, 1-side)
}

// testsFault reports whether the left side of a comparison is a field that is named for what has gone wrong.
func testsFault(fr *engine.Frame, cond *ir.Instr) bool {
	return words.Fault.MatchString(ir.Last(fr.FieldRead(fr.Def(cond.Args[0]))))
}

// returnsOn reports whether one side of a branch returns with no further test.
func returnsOn(fr *engine.Frame, cond *ir.Instr, side int) bool {
	last := func(b ir.Block) *ir.Instr { return &b.Instrs[len(b.Instrs)-1] }
	return slices.ContainsFunc(fr.Blocks, func(b ir.Block) bool {
		return last(b).Op == ir.If && last(b).Args[0] == cond.Dst && last(fr.Blocks[b.Succs[side]]).Op == ir.Return
	})
}
