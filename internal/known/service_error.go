package known

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// The error of a service is a thing of this sort. This field holds the service's name for its status.
const (
	failureSort = "failure"
	statusName  = "name"
)

// failure returns the error that a service's operation gives for an outcome.
func (c libraryCall) failure(o Outcome, answer *value) *value {
	if o == Declined || o == Failed {
		return answer.Part("error").NotZero()
	}
	var err *value
	text := engine.Derive("message", answer).Tainted(coded)
	switch {
	case c.row.Service.Wire == lib.GRPC:
		text.Str = "rpc error: code = " + o.Label + " desc = " + engine.Hole
	case o.Status != 0:
		text.Str = engine.Hole + o.Label + engine.Hole
	default:
		if err = transportError(o); c.row.Service.Wire == lib.Socket {
			err = err.Parts[0] // with no URL around it
		}
		text = err.Own(errorText)
	}
	for _, e := range slices.Backward(c.row.Service.Errors) {
		if o.among(e.On) || e.On == "" && o.Status != 0 {
			err = c.layer(e, o, answer, text, err)
		}
	}
	return cmp.Or(err, answer.Part("error").NotZero())
}

// layer returns one error of a chain. Its cause may be nil.
func (c libraryCall) layer(e lib.Error, o Outcome, answer, text, cause *value) *value {
	typ := c.qualify(cmp.Or(e.Type, e.Is))
	err := &value{Kind: engine.Thing, ID: engine.HashText(0, o.Label+typ), Type: "*" + typ}
	if e.Is != "" {
		err.ID = engine.Sentinel(c.qualify(e.Is)).ID
	}
	if e.Type == "" {
		err.Type = plainError
	}
	err.Str, err.Taint, err.Fields = failureSort, engine.Reply|coded, []engine.Field{{Name: errorText, Value: text}}
	if cause != nil {
		err.Parts = []*value{cause}
	}
	add := func(name string, v *value) { err.Fields = append(err.Fields, engine.Field{Name: name, Value: v}) }
	if e.Status != "" {
		add(typ+"."+e.Status, statusOf(o))
	}
	if e.Response != "" {
		add(typ+"."+e.Response, c.response(o, answer, engine.Zero))
	}
	for _, field := range slices.Sorted(maps.Keys(e.Names)) {
		if name, ok := e.Names[field][o.Status]; ok && field == "" {
			add(statusName, engine.Text(name).Tainted(err.Taint))
		} else if ok {
			add(typ+"."+field, engine.Text(name).Tainted(err.Taint))
		}
	}
	return err
}

func statusOf(o Outcome) *value {
	return engine.Number(float64(o.Status)).Tainted(engine.Reply | status)
}

// askError answers a call of a method that all errors have, if the receiver is the error of a service. Otherwise it returns nil.
func (c call) askError(err *value) *value {
	if err.Kind != engine.Thing || err.Str != failureSort {
		return nil
	}
	switch ir.Last(c.Name) {
	case "Error":
		return err.Own(errorText)
	case "Unwrap":
		return append(slices.Clip(err.Parts), engine.Zero)[0]
	}
	return nil
}

// errorHas tells whether a type is that of a service's error, and has a method.
func errorHas(typ, method string) engine.Answer {
	row, _, known := knownPackage(typ)
	if !known || row.Service == nil {
		return engine.Maybe
	}
	i := slices.IndexFunc(row.Service.Errors, func(e lib.Error) bool { return e.Type != "" && ir.Last(e.Type) == ir.Last(typ) })
	if i < 0 {
		return engine.Maybe
	}
	return engine.AnswerOf(slices.Contains(strings.Fields("Error Unwrap "+row.Service.Errors[i].Methods), method))
}

// watchedIn tells whether an error is, wraps or is a part of the watched failure, and that is one of which all is known.
func (c call) watchedIn(err *value) (found *value, is engine.Answer) {
	s := c.stage()
	if err.IsZero() {
		return nil, engine.No
	}
	if s.examined(err, true); err.Kind == engine.Unknown && err.Has(coded) {
		return err, engine.Yes
	}
	return c.find(err, maxChain, func(err *value) engine.Answer {
		switch {
		case err.Kind == engine.Unknown && err.Has(coded), err.Kind == engine.Thing && err.Has(engine.Reply) && (err.Has(coded) || err.Type == netError):
			return engine.Yes
		case err.Kind == engine.Unknown:
			return engine.Maybe
		}
		return engine.No
	})
}

// failedWith returns whether an error is that of a failure with one of some labels.
func (c call) failedWith(err *value, labels string) *value {
	s := c.stage()
	_, is := c.watchedIn(err)
	switch {
	case is == engine.Yes && s.Outcome.among(labels):
		s.Singled = s.Singled || s.Outcome.Label == labels
	case is == engine.Yes, s.Outcome == Declined && err.Has(engine.Reply):
		is = engine.No
	}
	return engine.Condition(is, labels, c.Digest(c.State, "", err)).Tainted(err.Taint & engine.Reply)
}

// classify runs the functions that look into an error.
func (c libraryCall) classify(does lib.Call) *value {
	err := c.Args[len(c.Args)-1]
	if labels, ok := does.(lib.Is); ok {
		return c.failedWith(err, string(labels))
	}
	found, is := c.watchedIn(err)
	outcome := c.stage().Outcome
	if is == engine.Yes && !slices.Contains(wires[c.row.Service.Wire].Failures, outcome) {
		is = engine.No // it is another transport's
	}
	unknown := c.summary().Without(coded)
	switch does := does.(type) {
	case lib.Status:
		switch {
		case err.IsZero():
			return engine.Zero
		case is == engine.Yes:
			return statusOf(outcome)
		case is == engine.No:
			return engine.Number(float64(does.Else)).Tainted(err.Taint & engine.Reply)
		}
		return unknown.NotZero()
	case lib.Inspect:
		if len(c.Sig.Results) == 1 {
			return err
		}
		if err.IsZero() {
			is = engine.Yes
		}
		return engine.TupleOf(err, engine.Condition(is, c.Name, unknown))
	case lib.StatusClass:
		if is == engine.Yes {
			return engine.Number(float64(does[outcome.Status/100])).Tainted(engine.Reply)
		}
	case lib.StatusName:
		if is == engine.Yes && found.Own(statusName) != nil {
			return found.Own(statusName)
		}
	}
	return unknown
}

// meansNothingYet reports whether a value is an error by which a call that worked says that it found nothing.
func meansNothingYet(err *value) bool {
	name := err.Str // of a variable
	if err.Kind == engine.Constant {
		name = err.Type
	}
	row, member, known := knownPackage(name)
	if !known {
		return false
	}
	_, idle := row.Call(member).(lib.NothingYet)
	return idle && (err.Kind == engine.Thing || strings.HasSuffix(err.Str, "nil"))
}

// isNothingYet answers No if a failure of which nothing else is known is taken for such an error.
func (w *World) isNothingYet(err, target *value) engine.Answer {
	if err.Kind == engine.Unknown && err.Has(engine.Reply) && w.stage().fails() && meansNothingYet(target) {
		return engine.No
	}
	return engine.Maybe
}

// isIdleType is isNothingYet for the type of an error.
func (w *World) isIdleType(err *value, typ string) engine.Answer {
	if err.Kind != engine.Unknown || !err.Has(engine.Reply) || !w.stage().fails() {
		return engine.Maybe
	}
	if row, member, known := knownPackage(typ); known && row.Call(member) == (lib.NothingYet{}) && strings.HasPrefix(typ, "*") {
		return engine.No
	}
	return engine.Maybe
}
