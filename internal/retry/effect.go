package retry

import (
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// An Effect is an instruction by which code outside a function can tell which way the function took.
type Effect struct {
	Func  *engine.Code
	Instr *ir.Instr
	// Error names the sentinel or the type of an error that the instruction brings up, which a caller may test for.
	// It is empty for a call, a store or a send.
	Error string

	index int // of the instruction in its block
}

// effectsByBlock lists the effects in each block of a function. They are read off the code,
// and not off a run, since a run skips what cannot change its course, such as a log line.
func effectsByBlock(fn *engine.Code) [][]Effect {
	used := map[ir.Operand]bool{}
	for in := range fn.Instrs() {
		for _, arg := range in.Args {
			used[arg] = true
		}
	}
	blocks := make([][]Effect, len(fn.Blocks))
	for b := range fn.Blocks {
		for i := range fn.Blocks[b].Instrs {
			in := &fn.Blocks[b].Instrs[i]
			if err := errorIn(fn, in); err != "" || acts(fn, in, used[in.Dst]) {
				blocks[b] = append(blocks[b], Effect{fn, in, err, i})
			}
		}
	}
	return blocks
}

// plainErrors matches the functions that return an error and do nothing else.
var plainErrors = regexp.MustCompile(`^fmt\.Errorf$|(^|/)errors\.\w+$|^context\.(Context\.Err|Cause)$`)

// acts reports whether an instruction does more than work out a value.
func acts(fn *engine.Code, in *ir.Instr, resultIsUsed bool) bool {
	switch {
	case in.Op == ir.Store:
		return !isLocal(fn, in.Args[0])
	case in.Op == ir.Builtin:
		return in.Name == "close" || in.Name == "delete"
	case in.Op == ir.MapUpdate, in.Op == ir.Send, in.Op == ir.Receive && !resultIsUsed:
		return true
	case !in.IsCall(), in.Mode&ir.Deferred != 0:
		return false // a deferred call runs at every return
	}
	return !resultIsUsed || in.Call.Fallible() && !plainErrors.MatchString(in.Callee())
}

// isLocal reports whether an address is within a variable or a literal of the function's own.
func isLocal(fn *engine.Code, address ir.Operand) bool {
	if address < 0 {
		return false
	}
	def := fn.Def(address)
	if def.Op == ir.FieldAddr || def.Op == ir.IndexAddr {
		return isLocal(fn, def.Args[0])
	}
	return def.Op == ir.Alloc
}

// errorIn names the error that an instruction brings up: ErrBusy in "return ErrBusy", and *APIError in "return &APIError{}".
func errorIn(fn *engine.Code, in *ir.Instr) string {
	switch {
	case in.Op == ir.Load && in.Type.Kind == ir.Error && in.Args[0] < 0:
		return fn.Consts[^in.Args[0]].Global
	case in.Op == ir.Box && in.Type.Name != "" && becomesError(fn, in.Dst):
		return in.Type.Name
	}
	return ""
}

// becomesError reports whether a value in an interface is returned, stored or merged as an error.
func becomesError(fn *engine.Code, v ir.Operand) bool {
	for in := range fn.Instrs() {
		takes := in.Op == ir.Return || in.Op == ir.Store || in.Op == ir.Phi
		if takes && in.Type.Kind == ir.Error && slices.Contains(in.Args, v) {
			return true
		}
	}
	return false
}

// effectsAfter returns those that follow a call in its block.
func effectsAfter(byBlock [][]Effect, call *engine.Site) []Effect {
	block, index := locate(call)
	if block < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(byBlock[block]), func(e Effect) bool { return e.index <= index })
}

// locate returns the block that holds the instruction of a site, and its index there. Both are -1 if there is none.
func locate(site *engine.Site) (block, index int) {
	for b := range site.Func.Blocks {
		instrs := site.Func.Blocks[b].Instrs
		for i := range instrs {
			if &instrs[i] == site.Instr {
				return b, i
			}
		}
	}
	return -1, -1
}

func (s *story) addEffects(effects []Effect) {
	for _, e := range effects {
		if !slices.Contains(s.effects, e) {
			s.effects = append(slices.Clip(s.effects), e)
		}
	}
}
