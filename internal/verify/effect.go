package verify

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// An effect is something that a path does, and what its source shows of its purpose.
type effect struct {
	at    place
	error string // see [retry.Effect]
	name  string // of the function that is called, without its package or receiver
	text  string // for a reader

	logs             bool
	claimsExhaustion bool // it says that all attempts were made
	releases         bool // it lets go of something, as Unlock and Close do
	closesBody       bool
}

// effectOf describes an effect of the code before or after the fix, and reports whether it counts in a comparison.
// Waits are compared on their own, and code that the fix removes is its own business.
func (v *verifier) effectOf(e retry.Effect, before bool) (x effect, counts bool) {
	in := e.Instr
	x = effect{at: v.placeIn(e.Func, in.Source), error: e.Error, text: fmt.Sprintf("the statement at line %d", in.Source.Line)}
	if e.Error != "" {
		x.text = ir.Last(e.Error)
		return x, true
	}
	if in.IsCall() || in.Op == ir.Builtin {
		x.name = ir.Last(in.Name)
		x.text = x.name
	}
	if call := v.callAt(x.at); call != nil {
		x.text = types.ExprString(call.Fun)
		x.name = x.text[strings.LastIndexByte(x.text, '.')+1:]
		x.claimsExhaustion = syntax.ClaimsExhaustion(call)
		x.closesBody = strings.HasSuffix(x.text, ".Body.Close")
	}
	x.logs = syntax.IsLogName(x.name)
	x.releases = syntax.IsReleaseName(x.name) || in.Op == ir.Send || in.Op == ir.Receive
	waits := strings.HasPrefix(in.Name, "time.") || in.Op == ir.Receive && isTimer(e)
	removed := before && x.added()
	return x, !waits && !removed
}

// isTimer reports whether a receive is from a timer or a ticker, and so no release of a semaphore.
func isTimer(e retry.Effect) bool {
	channel := e.Func.Def(e.Instr.Args[0])
	return strings.HasPrefix(channel.Name, "time.") || strings.HasPrefix(e.Func.FieldRead(channel), "time.")
}

// callAt returns the call whose parenthesis was at a place before the fix, or nil.
func (v *verifier) callAt(at place) *ast.CallExpr {
	call, known := v.calls[at.pos]
	if file := v.compiler.fileAt(at.pos); !known && file != nil {
		call = edit.Innermost[*ast.CallExpr](syntax.Enclosing(file, at.pos))
		if call != nil && call.Lparen != at.pos {
			call = nil
		}
		v.calls[at.pos] = call
	}
	return call
}

// added reports whether the effect is the fix's own.
func (x effect) added() bool { return x.at == place{} && x.error == "" }

// same reports whether two effects are one instruction, or bring up the same error.
func (x effect) same(y effect) bool {
	if x.error != "" || y.error != "" {
		return x.error == y.error
	}
	return x.at == y.at
}

func (x effect) String() string { return x.text }

// differ returns an error that names an effect which only one of two paths has. Those that the fix adds do not count.
func differ(before, after []effect) error {
	for _, x := range before {
		if !slices.ContainsFunc(after, x.same) {
			return fmt.Errorf("it would skip %s", x)
		}
	}
	for _, x := range after {
		if !x.added() && x.error == "" && !slices.ContainsFunc(before, x.same) {
			return fmt.Errorf("it would go on to %s", x)
		}
	}
	return nil
}
