package known

import (
	"cmp"
	"maps"

	"github.com/retrylint/retrylint/internal/engine"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A client of a service is a seamless thing: each of its fields is the client again, so that
// client.Issues.Create finds the same settings as client.Do. Its one part is the object that holds its knobs.

func isClient(v *value) bool { return v.Kind == engine.Thing && v.Str == engine.Seamless }

// connect makes a client.
func (c libraryCall) connect(does lib.Connect) []*state {
	knobs := c.newObject("client", lib.Knobs(does))
	if adapt := c.adapter().connect; adapt != nil {
		adapt(c, knobs)
	}
	args := c.Digest(c.State, c.Name, c.Args...)
	client := &value{
		Kind: engine.Thing, Str: engine.Seamless, Parts: []*value{knobs}, Site: c.Site,
		ID: args.ID, Taint: args.Taint & engine.Picked, Moved: args.Moved, // a client of another server is another client
	}
	if !c.Sig.Fallible() {
		return c.Returns(client)
	}

	// The constructor may dial, so it is an operation like any other that is out of sight.
	out := c.guessAt(nil)
	for _, st := range out {
		if err := engine.Extract(st.Result, 1); err.IsSet() != engine.Yes {
			st.Result = engine.TupleOf(client, err)
		}
	}
	return out
}

// knobsOf returns the object that holds the knobs of a client, or nil if the client's making is out of sight.
// If the value may be one of several clients, the result may be any of their objects.
func (c call) knobsOf(v *value) (knobs *value) {
	v = c.pointee(v)
	for v.Kind == engine.Blurred || v.Kind == engine.Record && v.Base != nil {
		v = v.Base
	}
	for _, alt := range v.Alts() {
		switch {
		case alt.IsZero() || alt.Has(engine.Altered):
		case isClient(alt):
			knobs = engine.Join(knobs, alt.Parts[0])
		default:
			return nil
		}
	}
	return knobs
}

// inherited returns a knob, or nil if it is not set. The knob may hold another client, or a function
// that returns one, as a client holds the session that it was made from. Then that client's knob applies.
func (c libraryCall) inherited(obj *value, k lib.Knob) *value {
	v := c.knob(obj, k)
	if v.Kind == engine.Function {
		v = c.ask(string(k), v)
	}
	if v.IsZero() {
		return nil
	}
	if other := c.knobsOf(v); other != nil {
		return c.inherited(other, k)
	}
	return v
}

// policyFor makes the object that governs one operation: it has the operation's knobs, over those of its client.
func (c libraryCall) policyFor(own lib.Knobs, client *value) *value {
	knobs := lib.Knobs{}
	maps.Copy(knobs, c.row.Service.Set)
	maps.Copy(knobs, own)
	policy := c.newObject("call", knobs)
	if client != nil {
		c.set(policy, lib.Parent, client)
	}
	c.prepare(policy)

	// An SDK's own attempts are not judged, so they are left out until some retry around them is on trial.
	if c.has(policy, lib.Builtin) && c.stage().watches() {
		limit := cmp.Or(c.inherited(policy, lib.Limit), c.knob(policy, lib.Builtin))
		if limit.Kind == engine.Constant && limit.Num > 1 {
			c.set(policy, lib.Limit, limit)
			c.setAll(policy, lib.Knobs{lib.Repeat: lib.OnFailure})
		}
	}
	return policy
}

// receiverKnobs returns the knobs of the client that a method is called on, or nil.
func (c libraryCall) receiverKnobs() *value {
	if !isMethod(c.Name) {
		return nil
	}
	return c.knobsOf(c.arg(0))
}

// clientInSight reports whether the settings under which an operation runs are known.
func (c libraryCall) clientInSight(policy *value) bool {
	return c.has(policy, lib.Parent) || c.has(policy, lib.Client)
}

// onLocalClient reports whether the call is of a known library's method, on a client of a server on this machine.
func (c call) onLocalClient() bool {
	row, _, known := c.libraryOf(c.Name)
	if !known {
		return false
	}
	method := libraryCall{c, row}
	knobs := method.receiverKnobs()
	return knobs != nil && c.isLocal(method.knob(knobs, lib.URL).Text())
}
