// Package sim runs code in the abstract, to see what it does when a remote
// operation fails.
//
// A survey runs one function with unknown arguments and unknown outcomes. It
// follows calls, and tells a [Watcher] of each request that is sent and each
// cycle that holds an operation. A trial then runs one cycle again, with one
// operation that always has one [Outcome], and records where control goes.
//
// Values are constants where the code shows them, and else unknowns that
// remember where they came from. A branch on an unknown takes both sides, and
// the paths are merged where they meet again.
package sim

import (
	"cmp"
	"sync"

	"github.com/retrylint/retrylint/internal/ir"
)

// The work limits, in instructions run.
const (
	// MaxSteps ends a survey or a trial. After half of them, calls are no longer followed, so that it may still finish.
	MaxSteps = 60_000
	// stepsPerRegister is what a survey is allowed on top, for the length of its own function.
	stepsPerRegister = 40
	// harvestSteps ends the run that learns what a function stores, in the same way.
	harvestSteps = 16_000
	// helperSteps is where the calls below one that leads to no operation are no longer followed.
	helperSteps = 1500
)

// A Machine runs the functions of one package.
type Machine struct {
	Steps int // how many it has run

	prog   Program
	strict bool
	helper string
	run    *run
	epoch  int // counts the turns of all loops

	codes    map[string]*code
	builtIn  map[string]native // the natives of the standard library
	natives  map[string]native // of every name that was asked for
	manners  map[string]manner
	rest     map[uint64]*value // the objects that fields and package variables hold
	defaults map[string]*value // the package variables of the standard library that matter
	places   map[string]*value // what each of those can hold
	harvests map[*code]*harvest
	keyNames map[string]string
	keyTexts map[string]keyPlace
	keySites map[*value]*Site // where a value was put in place as a key

	adopted     map[uint64]bool // the objects at rest that have their later settings
	configurers func() []*ir.Func
}

// New returns a machine. In strict mode, a caller's context never ends.
func New(prog Program, strict bool, helper string) *Machine {
	m := &Machine{
		prog: prog, strict: strict, helper: helper, run: new(run),
		codes: map[string]*code{}, builtIn: allNatives(), natives: map[string]native{}, manners: map[string]manner{}, rest: map[uint64]*value{}, places: map[string]*value{},
		harvests: map[*code]*harvest{}, keyNames: map[string]string{}, keyTexts: map[string]keyPlace{}, keySites: map[*value]*Site{},
	}
	m.adopted, m.configurers = map[uint64]bool{}, sync.OnceValue(m.findConfigurers)
	m.seedDefaults()
	return m
}

// A run is a survey, a trial, or the harvest of a function's stores.
type run struct {
	steps     int
	limit     int
	helperEnd int // the step at which the current helper's calls are no longer followed
	cycles    int // how many cycles are being run
	sessions  int // how many of them began after the operation on trial

	survey  *survey
	trial   *trial
	harvest *harvest
}

func (r *run) exhausted() bool { return r.steps > r.limit }

// during makes r the current run while f runs.
func (m *Machine) during(r *run, f func()) {
	outer := m.run
	m.run, r.limit = r, cmp.Or(r.limit, MaxSteps)
	m.epoch++
	f()
	m.run = outer
	m.Steps += r.steps
}

// A frame is a function being run.
type frame struct {
	*code
	caller *frame
	call   *Site // nil for the first frame
	id     uint64
	depth  int
	args   []*value
	again  []*state // the paths that have called the function anew
}

func newFrame(c *code, caller *frame, call *Site, args []*value) *frame {
	c.prepare()
	fr := &frame{code: c, caller: caller, call: call, id: c.id, args: args}
	if caller != nil {
		fr.id, fr.depth = hash(call.id, c.id), caller.depth+1
	}
	return fr
}

// first returns the frame in which the run began.
func (fr *frame) first() *frame {
	for fr.caller != nil {
		fr = fr.caller
	}
	return fr
}

// running counts the frames of a function, from this one out.
func (fr *frame) running(c *code) (n int) {
	for ; fr != nil; fr = fr.caller {
		if fr.code == c {
			n++
		}
	}
	return n
}

func (fr *frame) site(in *ir.Instr) *Site {
	return &Site{Caller: fr.call, Func: fr.Func, Instr: in, Source: in.Source, id: hash(fr.id, uint64(in.Dst))}
}

// operand returns the value of an operand on a path.
func (fr *frame) operand(st *state, op ir.Operand) *value {
	if op < 0 {
		return fr.consts[^op]
	}
	if v := st.regs.get(op); v != nil {
		return v
	}
	return newUnknown(hash(fr.id, uint64(op)), hidden)
}

func (fr *frame) operands(st *state, ops []ir.Operand) []*value {
	values := make([]*value, len(ops))
	for i, op := range ops {
		values[i] = fr.operand(st, op)
	}
	return values
}

// unknownArgs returns what a caller out of sight passes to a function.
func unknownArgs(c *code, n int) []*value {
	args := make([]*value, n)
	for i := range args {
		args[i] = newUnknown(hash(c.id, uint64(i)), given)
	}
	return args
}

// start runs a function for a caller out of sight, and returns the paths that come back.
func (m *Machine) start(c *code) (*frame, []*state) {
	args := unknownArgs(c, len(c.Params)+c.Captures)
	fr := newFrame(c, nil, nil, args)
	return fr, m.runFrame(fr, &state{regs: registersOf(args)})
}
