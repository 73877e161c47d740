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

// failureSort is the sort of the errors that a service's operations return.
const failureSort = "failure"

// failure returns the error that a service's operation gives for an outcome.
func (c libraryCall) failure(o Outcome, answer *value) *value {
	unknown := answer.Part("error").NotZero()
	if o == Declined || o == Failed {
		return unknown
	}

	// A failure with no status begins as the network's own error.
	var err *value
	text := engine.Derive("message", answer).Tainted(coded)
	switch {
	case c.row.Service.Wire == lib.GRPC:
		text.Str = "rpc error: code = " + o.Label + " desc = " + engine.Hole
	case o.Status != 0:
		text.Str = engine.Hole + o.Label + engine.Hole
	default:
		err = transportError(o)
		if c.row.Service.Wire == lib.Socket {
			err = err.Parts[0] // there is no *url.Error around it
		}
		text = err.Own(errorText)
	}

	// The library's errors wrap that, innermost first.
	errors := c.row.Service.Errors
	if adapt := c.adapter().errors; adapt != nil {
		errors = adapt(c)
	}
	for _, e := range slices.Backward(errors) {
		if o.among(e.On) || e.On == "" && o.Status != 0 {
			err = c.layer(e, o, answer, text, err)
		}
	}
	return cmp.Or(err, unknown)
}

// layer returns one error of a chain. Its cause may be nil.
func (c libraryCall) layer(e lib.Error, o Outcome, answer, text, cause *value) *value {
	typ := c.qualify(cmp.Or(e.Type, e.Is))
	err := &value{Kind: engine.Thing, Str: failureSort, ID: engine.HashText(0, o.Label+typ), Type: "*" + typ, Taint: engine.Reply | coded}
	if e.Is != "" {
		err.ID = engine.Sentinel(c.qualify(e.Is)).ID
	}
	if e.Type == "" {
		err.Type = plainError
	}
	if cause != nil {
		err.Parts = []*value{cause}
	}

	add := func(name string, v *value) { err.Fields = append(err.Fields, engine.Field{Name: name, Value: v}) }
	add(errorText, text)
	if e.Status != "" {
		add(typ+"."+e.Status, statusOf(o))
	}
	if e.Response != "" {
		add(typ+"."+e.Response, c.response(o, answer, engine.Zero))
	}
	for _, field := range slices.Sorted(maps.Keys(e.Names)) {
		if name, ok := e.Names[field][o.Status]; ok {
			add(typ+"."+field, engine.Text(name).Tainted(err.Taint))
		}
	}
	return err
}

func statusOf(o Outcome) *value {
	return engine.Number(float64(o.Status)).Tainted(engine.Reply | status)
}

// askError answers a call of Error or Unwrap on the error of a service. For any other call it returns nil.
func (c call) askError(err *value) *value {
	if err.Kind != engine.Thing || err.Str != failureSort {
		return nil
	}
	switch ir.Last(c.Name) {
	case "Error":
		return err.Own(errorText)
	case "Unwrap":
		if len(err.Parts) == 0 {
			return engine.Zero
		}
		return err.Parts[0]
	}
	return nil
}

// errorHas tells whether a type has a method. It answers Maybe unless the type is that of a service's error.
func errorHas(typ, method string) engine.Answer {
	row, _, known := knownPackage(typ)
	if !known || row.Service == nil {
		return engine.Maybe
	}
	for _, e := range row.Service.Errors {
		if e.Type != "" && ir.Last(e.Type) == ir.Last(typ) {
			return engine.AnswerOf(slices.Contains(strings.Fields("Error Unwrap "+e.Methods), method))
		}
	}
	return engine.Maybe
}

// watchedIn looks in a chain of errors for the failure that the trial watches.
// It answers Yes only if the failure is one of which all is known, so that a test of it can be decided.
func (c call) watchedIn(err *value) (found *value, is engine.Answer) {
	if err.IsZero() {
		return nil, engine.No
	}
	c.stage().examined(err, true)
	if err.Kind == engine.Unknown && err.Has(coded) {
		return err, engine.Yes // code out of sight has made it of the failure
	}
	return c.find(err, maxChain, isWatchedFailure)
}

// isWatchedFailure tells whether one error of a chain is the watched failure.
func isWatchedFailure(err *value) engine.Answer {
	switch {
	case err.Kind == engine.Unknown && err.Has(coded):
		return engine.Yes
	case err.Kind == engine.Unknown:
		return engine.Maybe
	case err.Kind == engine.Thing && err.Has(engine.Reply):
		return engine.AnswerOf(err.Has(coded) || err.Type == netError)
	}
	return engine.No
}

// failedWith returns the condition that an error is that of a failure with one of some labels.
func (c call) failedWith(err *value, labels string) *value {
	s := c.stage()
	_, is := c.watchedIn(err)
	switch {
	case is == engine.Yes && s.Outcome.among(labels):
		s.Singled = s.Singled || s.Outcome.Label == labels
	case is == engine.Yes:
		is = engine.No
	case s.Outcome == Declined && err.Has(engine.Reply):
		is = engine.No // that outcome stands for the failures that have no label
	}
	return engine.Condition(is, labels, c.Digest(c.State, "", err)).Tainted(err.Taint & engine.Reply)
}

// ownFailureIn is like watchedIn, but answers No for a failure on another transport than the service's.
func (c libraryCall) ownFailureIn(err *value) (found *value, is engine.Answer) {
	found, is = c.watchedIn(err)
	if is == engine.Yes && !slices.Contains(wires[c.row.Service.Wire].Failures, c.stage().Outcome) {
		return found, engine.No
	}
	return found, is
}

// statusIn returns the status of the failure in an error: zero for nil, and the given one for an error that is not the service's.
func (c libraryCall) statusIn(err *value, otherwise int) *value {
	if err.IsZero() {
		return engine.Zero
	}
	switch _, is := c.ownFailureIn(err); is {
	case engine.Yes:
		return statusOf(c.stage().Outcome)
	case engine.No:
		return engine.Number(float64(otherwise)).Tainted(err.Taint & engine.Reply)
	}
	return c.unknownDetail().NotZero()
}

// unknownDetail returns the result of a look into an error, where that result is not known.
func (c call) unknownDetail() *value { return c.summary().Without(coded) }

// isNothingYet answers No if code compares a failure with an error that only means "nothing yet", such as sql.ErrNoRows.
func (w *World) isNothingYet(err, target *value) engine.Answer {
	if !w.isOpaqueFailure(err) {
		return engine.Maybe
	}
	isVariable := target.Kind == engine.Thing && meansNothingYet(target.Str)
	isConstant := target.Kind == engine.Constant && strings.HasSuffix(target.Str, "nil") && meansNothingYet(target.Type) // redis.Nil
	if isVariable || isConstant {
		return engine.No
	}
	// Declined stands for the failures that a row does not list, so it is none of the errors that the row does.
	if w.stage().Outcome == Declined && target.Kind == engine.Thing && isListedError(target.Str) {
		return engine.No
	}
	return engine.Maybe
}

// isListedError reports whether a variable holds one of the errors that the row of a service lists.
func isListedError(name string) bool {
	row, _, known := knownPackage(name)
	return known && row.Service != nil && slices.ContainsFunc(row.Service.Errors, func(e lib.Error) bool {
		return e.Is != "" && ir.Qualify(row.Locate(e.Is)) == name
	})
}

// isIdleType is like isNothingYet, for code that asks whether a failure has a type.
func (w *World) isIdleType(err *value, typ string) engine.Answer {
	if w.isOpaqueFailure(err) && strings.HasPrefix(typ, "*") && meansNothingYet(typ) {
		return engine.No
	}
	return engine.Maybe
}

// isOpaqueFailure reports whether an error is that of the watched failure, and no more is known of it.
func (w *World) isOpaqueFailure(err *value) bool {
	return err.Kind == engine.Unknown && err.Has(engine.Reply) && w.stage().fails()
}

// meansNothingYet reports whether a variable or a type is an error by which a call that worked says that it found nothing.
func meansNothingYet(name string) bool {
	row, member, known := knownPackage(name)
	if !known {
		return false
	}
	_, idle := row.Call(member).(lib.NothingYet)
	return idle
}
