package retry

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// What a retry does may depend on its callers, who pick the method, the callback or the policy. A function's
// summary tells through which of its inputs they can do so. A caller that supplies one of those is surveyed.
// One that only passes on its own inputs is not, and its summary names them in turn:
//
//	func do(method, path string) error { for ... }                    // open: method, path
//	func post(path string) error       { return do("POST", path) }    // surveyed; open: path
//	func logged(path string) error     { log(path); return post(path) } // not surveyed; open: path
//	func Charge() error                { return logged("/charges") }  // surveyed; nothing is open
//
// So the callers that matter are found at any distance, and no others cost anything.

// Inputs is a set of a function's parameters and captures, by their registers. The last bit stands for all from there on.
type Inputs uint64

// AllInputs holds every input.
const AllInputs = ^Inputs(0)

func input(register int) Inputs { return 1 << min(register, 63) }

func (set Inputs) has(register int) bool { return set&input(register) != 0 }

// A Summary is what a function leaves to its callers.
type Summary struct {
	Func string
	// Open are the inputs by which a caller may change what the function's sends or retries do.
	Open Inputs
	// NeedsEnd says that it matters whether a context among those can end at all. Else only a deadline does.
	NeedsEnd bool
	// HandsOut says that it may return a function literal that has open parameters of its own.
	HandsOut bool
	// Settled are the cycles that it leads to, and to which no caller can add anything.
	Settled []string
}

// summary returns that of a function, or nil if it leaves nothing to its callers.
// A dependency is never surveyed. A function of one is open if it may send or retry for its caller.
func (l *lab) summary(function string) *Summary {
	if fn := l.m.Named(function); fn != nil && !fn.Own {
		if known.IsSender(function) || l.retriesForCaller(fn) {
			return &Summary{Func: function, Open: AllInputs, HandsOut: true}
		}
		return nil
	}
	if s := l.summaries[function]; s != nil {
		return s
	}
	return l.prog.Summary(function)
}

// retriesForCaller reports whether a function of a dependency has a cycle, and waits or is given work or a policy.
func (l *lab) retriesForCaller(fn *engine.Code) bool {
	effects := l.m.EffectsOf(fn)
	isWork := func(p ir.Type) bool { return p.Kind == ir.Function || p.Kind == ir.Struct }
	return effects&engine.Repeats != 0 && (effects&engine.Waits != 0 || slices.ContainsFunc(fn.Params, isWork))
}

// open reports whether a function leaves anything to its callers.
func (l *lab) open(function string) bool {
	s := l.summary(function)
	return s != nil && (s.Open != 0 || s.HandsOut)
}

// targets names the functions that an instruction may call, or make a closure of.
func (l *lab) targets(fn *engine.Code, in *ir.Instr) (names []string) {
	switch in.Op {
	case ir.Call, ir.Closure:
		return []string{in.Name}
	case ir.Cleanup:
		return l.deferredTargets(fn, in.Deferred)
	case ir.Invoke:
		names = l.methods[in.Name]
		for _, typ := range engine.Implementations(l.prog, in.Call.Args[0].Name) {
			names = append(slices.Clip(names), typ+"."+in.Name)
		}
	case ir.CallValue:
		// The func value may be in a field or a variable, as after "var retry = withBackoff".
		if place := fn.PlaceRead(fn.Def(in.Args[0])); place != "" {
			for _, k := range l.m.Written(place).Consts {
				names = append(names, k.Func)
			}
		}
	}
	return names
}

// deferredTargets names the user's functions that a deferred call may run. What a dependency does in its Close is left alone.
func (l *lab) deferredTargets(fn *engine.Code, call *ir.Instr) []string {
	return slices.DeleteFunc(slices.Clone(l.targets(fn, call)), func(name string) bool {
		callee := l.m.Named(name)
		return callee == nil || !callee.Own
	})
}

// An openCall is an instruction that hands some of its operands to the open inputs of a function.
type openCall struct {
	*ir.Instr
	operands []int // indexes into its Args
	// always says that the call is worth a survey whatever its operands are.
	always   bool
	needsEnd bool // as in the callee's summary
}

// openCalls returns the calls of a function that lead to a send or a retry which is still open.
func (l *lab) openCalls(fn *engine.Code) (calls []openCall) {
	for in := range fn.Instrs() {
		targets := l.targets(fn, in)
		if in.Op == ir.Cleanup {
			in = in.Deferred
		}
		call := openCall{Instr: in}
		for _, name := range targets {
			s := l.summary(name)
			if s == nil {
				continue
			}
			first := firstInput(in, l.m.Named(name))
			for i := range in.Args {
				if first+i >= 0 && s.Open.has(first+i) && !slices.Contains(call.operands, i) {
					call.operands = append(call.operands, i)
				}
			}
			call.needsEnd = call.needsEnd || s.NeedsEnd
			// A closure is called later, with arguments that only a run can match to it.
			call.always = call.always || s.HandsOut || in.Op == ir.Closure && s.Open != 0
		}
		if call.always || len(call.operands) > 0 {
			calls = append(calls, call)
		}
	}
	return calls
}

// firstInput returns the register of a callee that the first operand of an instruction goes to.
func firstInput(in *ir.Instr, callee *engine.Code) int {
	switch {
	case in.Op == ir.CallValue:
		return -1 // that operand is the function itself
	case in.Op == ir.Closure && in.Mode&ir.Bound == 0 && callee != nil:
		return len(callee.Params)
	}
	return 0
}

// A flow tells which of a function's inputs go into its other values.
type flow struct {
	fn      *engine.Code
	written map[ir.Operand][]ir.Operand // by each object: what is stored in it, or is handed to a call along with it
}

func newFlow(fn *engine.Code) *flow {
	f := &flow{fn, map[ir.Operand][]ir.Operand{}}
	for in := range fn.Instrs() {
		sets := in.Op == ir.Call && len(in.Args) > 0 && len(in.Call.Results) == 0 && f.fn.Def(in.Args[0]).Op != ir.Unknown
		if in.Op == ir.Store || in.Op == ir.MapUpdate || sets {
			object := f.objectOf(in.Args[0])
			f.written[object] = append(f.written[object], in.Args[1:]...)
		}
	}
	return f
}

// objectOf returns the value that an address or a map was reached from: req, for the map in "req.Header".
func (f *flow) objectOf(op ir.Operand) ir.Operand {
	def := f.fn.Def(op)
	if def.Op == ir.FieldAddr || def.Op == ir.IndexAddr || def.Op == ir.Load && f.fn.Def(def.Args[0]).Op == ir.FieldAddr {
		return f.objectOf(def.Args[0])
	}
	return op
}

// inputsOf returns the inputs that go into some operands of a call.
func (f *flow) inputsOf(call openCall) (inputs Inputs) {
	seen := map[ir.Operand]bool{}
	var visit func(ir.Operand)
	visit = func(op ir.Operand) {
		if op < 0 || seen[op] {
			return
		}
		seen[op] = true
		if int(op) < len(f.fn.Params)+f.fn.Captures {
			inputs |= input(int(op))
		}
		for _, from := range slices.Concat(f.fn.Def(op).Args, f.written[op]) {
			visit(from)
		}
	}
	for _, i := range call.operands {
		visit(call.Args[i])
	}
	return inputs
}

// passOn leaves to a function's own callers what one of its calls leaves open.
func (f *flow) passOn(call openCall, summary *Summary) {
	summary.Open |= f.inputsOf(call)
	summary.NeedsEnd = summary.NeedsEnd || call.needsEnd
}

// supplies reports whether a call gives its callee anything but the function's own inputs, as they came.
func (f *flow) supplies(call openCall) bool {
	return call.always || slices.ContainsFunc(call.operands, func(i int) bool {
		// Any helper that gets hold of a request may add a key to it.
		return known.IsRequest(call.Call.Args[i]) || !f.forwards(call.Args[i])
	})
}

// forwards reports whether an operand is one of the function's inputs, to which it has written nothing.
func (f *flow) forwards(op ir.Operand) bool {
	if op < 0 {
		return false
	}
	def := f.fn.Def(op)
	switch def.Op {
	case ir.Unknown:
		return len(f.written[op]) == 0
	case ir.Copy:
		return f.forwards(def.Args[0])
	case ir.Load:
		// A variable that a function literal captures is kept in a cell.
		cell := def.Args[0]
		if cell >= ir.Operand(len(f.fn.Params)) && f.fn.Def(cell).Op == ir.Unknown {
			return len(f.written[cell]) == 0
		}
		return f.fn.Def(cell).Op == ir.Alloc && len(f.written[cell]) == 1 && f.forwards(f.written[cell][0])
	}
	return false
}
