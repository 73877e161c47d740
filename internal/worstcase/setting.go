package worstcase

import (
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A Setting is a number that production may change: a field, a package variable, a parameter, a flag or an environment variable.
type Setting struct {
	Kind  ir.Kind
	Value float64 // that it is taken to have
	Given bool    // by the user; or else Value is its default, if it has one

	origin
}

func (s *Setting) isKnown() bool { return s.Given || s.hasValue }

// id tells a setting from all others.
func (s *Setting) id() string { return s.names[0] }

// Name returns the setting's name as the code spells it, such as MaxRetries.
func (s *Setting) Name() string { return shortName(s.id()) }

// longName returns the name with its package and its type, such as api.Client.MaxRetries.
func (s *Setting) longName() string {
	if !qualified(s.id()) {
		return s.id()
	}
	path, rest := ir.Split(s.id()[len(member):])
	return ir.Base(path) + "." + rest
}

// String returns the name and the value, as -value takes them.
func (s *Setting) String() string {
	if s.Kind == ir.Duration {
		return s.Name() + "=" + time.Duration(s.Value).String()
	}
	return s.Name() + "=" + strconv.FormatFloat(s.Value, 'f', -1, 64)
}

// qualified reports whether a name is that of a field, a package variable or a method, and no key such as "retry.max".
func qualified(name string) bool { return strings.HasPrefix(name, member) }

// member marks the names that are qualified.
const member = "\x00"

func shortName(name string) string {
	if qualified(name) {
		return ir.Last(name)
	}
	return name
}

// Answers reports whether a user may mean the setting by a name: that of
// itself or of one that it is copied from, with or without a type and a package.
func (s *Setting) Answers(name string) bool {
	return slices.ContainsFunc(s.names, func(own string) bool {
		return shortName(own) == name || qualified(own) && ir.Goes(own[len(member):], name)
	})
}

// A finder tells the instructions that read a setting. It serves all the replays of one package.
type finder struct {
	given   map[string]float64
	tracer  *tracer
	byInstr map[*ir.Instr]*Setting // nil for those that read none
	byID    map[string]*Setting
	work    int  // how many numbers the replays have computed
	late    bool // a default has turned up after its setting was first read
}

// at returns the setting that an instruction reads, or nil.
func (f *finder) at(fn *engine.Code, in *ir.Instr) *Setting {
	s, seen := f.byInstr[in]
	if !seen {
		reads := slices.Contains([]ir.Op{ir.Load, ir.Field, ir.Phi, ir.Call, ir.Invoke, ir.Extract}, in.Op)
		if reads && isQuantity(fn, in.Dst) {
			s = f.setting(f.tracer.instr(&scope{Code: f.tracer.m.Named(fn.Name)}, in), in.Type.Kind)
		}
		f.byInstr[in] = s
	}
	return s
}

// setting returns the one with an origin, or nil if that is none.
func (f *finder) setting(o origin, kind ir.Kind) *Setting {
	if len(o.names) == 0 || o.running {
		return nil
	}
	s := f.byID[o.names[0]]
	if s == nil {
		s = &Setting{Kind: kind, Value: o.value, origin: o}
		for _, name := range slices.Sorted(maps.Keys(f.given)) {
			if s.Answers(name) {
				s.Value, s.Given = f.given[name], true
			}
		}
		f.byID[s.id()] = s
	}
	// A fallback that only some readers apply is the default of the setting.
	if o.value != 0 && s.value == 0 && !s.Given {
		s.Value, s.value, s.hasValue = o.value, o.value, true
		f.late = true
	}
	return s
}

// withoutDefault returns a setting of the same name, for an object to which its default does not apply.
func (f *finder) withoutDefault(s *Setting) *Setting {
	if !s.hasValue {
		return s
	}
	id := s.id() + " without its default"
	if f.byID[id] == nil {
		bare := *s
		bare.hasValue = false
		f.byID[id] = &bare
	}
	return f.byID[id]
}

// isQuantity reports whether a function does more with a register than compare it with one code or another, as it would a state.
func isQuantity(fn *engine.Code, reg ir.Operand) bool {
	for in := range fn.Instrs() {
		if !slices.Contains(in.Args, reg) {
			continue
		}
		equality := in.Op == ir.Binary && (in.Token == token.EQL || in.Token == token.NEQ)
		if !equality || in.Args[1] >= 0 || fn.Consts[^in.Args[1]].Num <= 0 {
			return true
		}
	}
	return false
}

// A supposition gives values to settings: those of the user, the defaults, and any probes in the place of those.
type supposition struct {
	*finder
	probes map[*Setting]float64
	found  map[*Setting]float64 // the values that the run has found for itself
	read   []*Setting           // in the order of their first reading
}

func (f *finder) suppose(probes map[*Setting]float64) *supposition {
	return &supposition{finder: f, probes: probes, found: map[*Setting]float64{}}
}

// Assumption implements [retry.Supposition].
func (s *supposition) Assumption(m *engine.Machine) engine.Assumption {
	if s.tracer == nil {
		s.tracer = newTracer(m)
	}
	return func(fr *engine.Frame, in *ir.Instr, st *engine.State, v *engine.Value) *engine.Value {
		s.work++
		if v.Has(engine.Reply|engine.Clock|engine.Random) || v.Moved != nil && v.Moved.How == engine.Counted {
			return v
		}
		// What the run has itself made of other settings stands.
		if v.Kind == engine.Constant && (in.Op != ir.Load || m.Wrote(st, fr.Operand(st, in.Args[0]))) {
			return v
		}
		setting := s.at(fr.Code, in)
		switch {
		case setting == nil:
			return v
		case v.Kind == engine.Constant:
			return s.override(setting, v, mayVary(m, setting))
		case in.Op == ir.Load && m.Wrote(st, fr.Operand(st, in.Args[0])) && v.Kind != engine.Choice:
			return s.supply(s.withoutDefault(setting), v) // the run has put another number there, which is unknown
		}
		return s.supply(setting, v)
	}
}

// Argument implements [retry.Supposition].
func (s *supposition) Argument(fn *engine.Code, i int, unknown *engine.Value) *engine.Value {
	if !fn.Params[i].Kind.Numeric() || !isQuantity(fn, ir.Operand(i)) {
		return unknown
	}
	return s.supply(s.setting(s.tracer.entryParameter(fn, i), fn.Params[i].Kind), unknown)
}

// supply returns the value for a setting that the run does not know.
func (s *supposition) supply(setting *Setting, unknown *engine.Value) *engine.Value {
	if setting == nil {
		return unknown
	}
	s.note(setting)
	if n, ok := s.probes[setting]; ok {
		return engine.Number(n)
	}
	if setting.Given || setting.hasValue {
		return engine.Number(setting.Value)
	}
	return unknown
}

// override returns the value for a setting that the run has found in an object that some constructor made.
func (s *supposition) override(setting *Setting, found *engine.Value, varies bool) *engine.Value {
	if !varies && !setting.Given {
		return found
	}
	s.note(setting)
	if n, ok := s.probes[setting]; ok {
		return engine.Number(n)
	}
	if setting.Given {
		return engine.Number(setting.Value)
	}
	s.found[setting] = found.Num // this object's own is the default that matters
	return found
}

func (s *supposition) note(setting *Setting) {
	if !slices.Contains(s.read, setting) {
		s.read = append(s.read, setting)
	}
}

// mayVary reports whether anything but a constant in a constructor can set a setting.
func mayVary(m *engine.Machine, s *Setting) bool {
	name := strings.TrimPrefix(s.id(), member)
	place := m.Written(name)
	return len(s.names) > 1 || ir.Exported(name) || place.Mutated || place.Escapes || place.Varied
}
