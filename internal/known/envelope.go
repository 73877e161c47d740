package known

import (
	"go/token"
	"net/http"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// A call that succeeds may still tell of a failure, in its body:
//
//	if reply.Code != 0 { ... }
//	if !reply.OK { ... }
//	if reply.Status == "failed" { ... }
//
// So each such test splits the outcome. The trial of a success marks the paths that find a failure, and
// they do not count as following a success. The trial of [ErrorInBody] then takes those paths alone.

// ErrorInBody is the outcome of a call that succeeds, but whose reply says that the work was not done.
var ErrorInBody = Outcome{Class: NotSent, Label: "an error in the body"}

// A faultTest is a condition that asks a reply whether the work has failed.
type faultTest struct {
	// faultIf is the value of the condition that finds a failure.
	faultIf bool
	// particular says that it looks for one failure of many, so its other side shows nothing.
	particular bool
	guess      *guess.Guess
}

// faultTestOf returns the test that a condition on the reply makes, if it makes one.
func faultTestOf(fn *engine.Code, cond *ir.Instr) (test faultTest, ok bool) {
	if cond.Op != ir.Binary {
		field := ir.Last(fn.FieldRead(cond))
		if guess.SuccessFlag.Matches(field) {
			return faultTest{faultIf: false, guess: guess.SuccessFlag}, true
		}
		return faultTest{faultIf: true, guess: guess.FaultField}, guess.FaultField.Matches(field)
	}
	if !cond.Compares() || cond.Args[1] >= 0 {
		return faultTest{}, false
	}

	operand, constant := fn.Def(cond.Args[0]), fn.Consts[^cond.Args[1]]
	if operand.Op == ir.Builtin && operand.Name == "len" { // len(reply.Errors) > 0
		operand = fn.Def(operand.Args[0])
	}
	field := fn.FieldRead(operand)
	equality := cond.Token == token.EQL || cond.Token == token.NEQ
	switch {
	case field == "" || field == responseStatus:
		return faultTest{}, false
	case equality && guess.FailureText.Matches(constant.Str):
		return faultTest{faultIf: cond.Token == token.EQL, guess: guess.FailureText}, true
	case equality && guess.StatusField.Matches(ir.Last(field)):
		// A status that is other than "success", or than an enum's zero, may only be that of a job in progress.
		ok = constant.Num == http.StatusOK || isOK(constant.Str)
		return faultTest{faultIf: cond.Token == token.NEQ, guess: guess.StatusField}, ok
	case !guess.FaultField.Matches(ir.Last(field)) || guess.ProgressText.Matches(constant.Str):
		return faultTest{}, false
	}

	test.guess = guess.FaultField
	good := constant == ir.Const{} || constant.Num == http.StatusOK || isOK(constant.Str) || guess.SuccessFlag.Matches(constant.Str)
	switch {
	case equality && good:
		test.faultIf = cond.Token == token.NEQ
	case equality:
		test.faultIf, test.particular = cond.Token == token.EQL, true
	case constant.Num == http.StatusBadRequest:
		test.faultIf = cond.Token == token.GEQ || cond.Token == token.GTR
	case constant.Num == 0 && (cond.Token == token.GTR || cond.Token == token.LSS):
		test.faultIf = true
	default:
		return faultTest{}, false
	}
	return test, true
}

// isOK reports whether a text is one of the codes that stand for no error.
func isOK(text string) bool {
	switch text {
	case "ok", "OK", "Ok", "200", "0", "00", "000", "0000", "00000", "000000":
		return true
	}
	return false
}

// ReadReply is told of a branch on the reply that goes both ways, and notes what the code finds on each side.
// The first side is the one on which the condition holds.
func (w *World) ReadReply(fr *engine.Frame, cond *ir.Instr, sides [2]*state) {
	if w.stage().fails() {
		return
	}
	if test, ok := faultTestOf(fr.Code, cond); ok {
		w.history(sideOf(sides, test.faultIf)).Rejected = true
		w.stage().SeeksFault = true
		w.stage().Rely(test.guess)
		return
	}

	if emptyIf, ok := emptinessTestOf(fr.Code, cond); ok {
		w.history(sideOf(sides, emptyIf)).FoundNothing = true
		return
	}

	if cond.Op == ir.Binary {
		cond = fr.Def(cond.Args[0])
	}
	if w.guesses(guess.ProgressField, ir.Last(fr.FieldRead(cond))) {
		w.history(sides[0]).Pending = true
		w.history(sides[1]).Pending = true
	}
}

func sideOf(sides [2]*state, holds bool) *state {
	if holds {
		return sides[0]
	}
	return sides[1]
}

// emptinessTestOf reports whether a condition asks if a call has given anything at all, and on which side it has not:
//
//	if err == nil && len(reply.Endpoints) > 0 {
func emptinessTestOf(fn *engine.Code, cond *ir.Instr) (emptyIf, ok bool) {
	if !cond.Compares() || cond.Args[1] >= 0 || fn.Consts[^cond.Args[1]] != (ir.Const{}) {
		return false, false
	}
	operand := fn.Def(cond.Args[0])
	isLength := operand.Op == ir.Builtin && operand.Name == "len"
	isResult := operand.Op == ir.Extract && (cond.Type.Kind == ir.Map || cond.Type.Kind == ir.List)
	emptyIf = cond.Token == token.EQL || cond.Token == token.LEQ
	return emptyIf, isLength || isResult
}

// findFault answers a condition on the reply in the trial of [ErrorInBody]. It returns nil if the outcome leaves it open.
func (w *World) findFault(fr *engine.Frame, cond *ir.Instr, operand *value) *value {
	if !w.stage().BodyFails || !operand.Has(engine.Reply) || operand.Kind == engine.Constant {
		return nil
	}
	test, ok := faultTestOf(fr.Code, cond)
	if !ok || test.particular {
		return nil
	}
	w.stage().Rely(test.guess)
	w.stage().FindsText = w.stage().FindsText || test.guess == guess.FailureText
	return engine.Boolean(test.faultIf)
}

// SeeksFault reports whether a function has a test that would find a failure in the body of a reply.
func SeeksFault(fn *engine.Code) bool {
	for in := range fn.Instrs() {
		if in.Op != ir.If {
			continue
		}
		if _, ok := faultTestOf(fn, fn.Def(in.Args[0])); ok {
			return true
		}
	}
	return false
}
