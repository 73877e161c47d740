package finding

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// picks reports whether a call gives its callee anything of its function's own choosing that may be a
// policy. What the function was given itself is not, and nor is the code that leads to an operation.
func picks(call, op *engine.Site) bool {
	p := picker{call.Func, op}
	return call.Instr.IsCall() && p.passes(call.Instr, pickDepth)
}

// pickDepth is how many calls a policy passes through within one function, as in Do(New(WithBackoff(Constant(d)))).
const pickDepth = 4

type picker struct {
	fn *engine.Code
	op *engine.Site
}

func (p picker) passes(call *ir.Instr, depth int) bool {
	for i, arg := range call.Args {
		if p.chosen(arg, call.Call.Args[i], depth) {
			return true
		}
	}
	return false
}

// chosen reports whether an argument is a setting that the function has made.
func (p picker) chosen(arg ir.Operand, t ir.Type, depth int) bool {
	if t.Kind == ir.String || t.Kind == ir.Bytes || t.Kind == ir.Context || t.Kind == ir.Map || known.IsRequest(t) || strings.HasPrefix(t.Name, "io.") {
		return false
	}
	if arg < 0 {
		k := p.fn.Consts[^arg]
		return t.Kind.Scalar() || k.Func != "" && !p.attempts(k.Func)
	}
	switch def := p.fn.Def(arg); def.Op {
	case ir.Closure:
		return !p.attempts(def.Name)
	case ir.Call:
		return depth > 0 && (p.passes(def, depth-1) || p.sets(arg) || len(def.Args) == 0 && t.Kind != ir.Pointer)
	case ir.Alloc, ir.Slice, ir.Binary:
		return true
	case ir.Load:
		from := def.Args[0]
		return from < 0 || p.fn.Def(from).Op == ir.Alloc && p.sets(from)
	case ir.Box, ir.Copy, ir.Convert, ir.Extract:
		return p.sets(arg) || p.chosen(def.Args[0], t, depth)
	}
	return false
}

// sets reports whether the function writes a field of an object.
func (p picker) sets(object ir.Operand) bool {
	for in := range p.fn.Instrs() {
		if in.Op == ir.Store {
			if addr := p.fn.Def(in.Args[0]); addr.Op == ir.FieldAddr && addr.Args[0] == object {
				return true
			}
		}
	}
	return false
}

// attempts reports whether a function is on the way to the operation.
func (p picker) attempts(name string) bool {
	return p.op.Innermost(func(s *engine.Site) bool { return s.Func.Name == name }) != nil
}
