package known

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// optionObject is the type of the objects that stand for a library's options.
const optionObject = "option"

// newOption returns an option that sets one knob.
func (c libraryCall) newOption(k lib.Knob, v *value) *value {
	option := c.newObject(optionObject, nil)
	c.set(option, k, v)
	return c.handOver(option)
}

// applyOptions gives an object the knobs of some options.
func (c libraryCall) applyOptions(obj *value, options []*value) {
	for _, option := range options {
		if option.IsZero() || isInertOption(option) {
			continue
		}
		if _, seen := c.typeOf(option); !seen {
			// An option that was made out of sight may have set any limit, wait or key.
			c.setAll(obj, lib.Knobs{lib.Limit: lib.Unknown{}, lib.AttemptLimit: lib.Unknown{}, lib.Pacer: lib.Unknown{}, lib.AutoKey: lib.Unknown{}})
			continue
		}
		for _, f := range c.Peek(c.State, option).Fields {
			if f.Name != objectType && f.Name != string(lib.Options) && !f.Value.IsZero() {
				c.Set(c.State, obj, f.Name, f.Value)
			}
		}
	}
}

// isInertOption reports whether an option is a plain value of a type that sets no knob, as in nats.AckWait(time.Second).
func isInertOption(option *value) bool {
	row, member, known := knownPackage(option.Type)
	if !known || option.Kind == engine.Pointer {
		return false
	}
	_, inert := row.Call(member).(lib.Option)
	return inert
}

// optionsIn returns the options in a list. A program often adds some on one path only:
//
//	if insecure {
//		options = append(options, grpc.WithInsecure())
//	}
//
// The list is then one of several, and an option counts if any of them has it. A list that is not known stands for itself.
func (w *World) optionsIn(st *state, list *value) (options []*value) {
	for _, alt := range list.Alts() {
		elems, known := w.m.Elements(st, alt)
		if !known {
			elems = []*value{alt}
		}
		for _, elem := range elems {
			if !slices.ContainsFunc(options, func(option *value) bool { return option.ID == elem.ID }) {
				options = append(options, elem)
			}
		}
	}
	return options
}

// appendOptions runs an append to one of several lists of options, of which the engine would make
// an unknown list. For any other instruction it returns nil.
func (w *World) appendOptions(fr *engine.Frame, in *ir.Instr, st *state) *value {
	if in.Name != "append" || len(in.Args) != 2 || fr.Operand(st, in.Args[0]).Kind != engine.Choice {
		return nil
	}
	options := slices.Concat(w.optionsIn(st, fr.Operand(st, in.Args[0])), w.optionsIn(st, fr.Operand(st, in.Args[1])))
	isOption := func(v *value) bool { return v.Kind == engine.Pointer && w.m.Get(st, v, objectType).Str == optionObject }
	if !slices.ContainsFunc(options, isOption) {
		return nil
	}
	return w.m.NewList(st, fr.Site(in), options)
}
