package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// finish turns the results of attempts, each an answer and an error, into the results of the function that is called.
func (c libraryCall) finish(out []*state) []*state {
	for _, st := range out {
		answer, err := engine.Extract(st.Result, 0), engine.Extract(st.Result, 1)
		if answer.Kind != engine.Unknown {
			answer = engine.Derive("answer", answer).Tainted(engine.Hidden)
		}
		st.Result = c.on(st).resultFor(answer, err)
	}
	return out
}

// resultFor returns what the function returns, in whichever way it tells of an error.
func (c libraryCall) resultFor(answer, err *value) *value {
	if c.Sig.Fallible() {
		results := c.resultsOf(answer, err)
		if field := c.row.Service.Reply; field != "" && answer.Has(engine.Reply) {
			c.addReply(results, c.qualify(field), answer)
		}
		return engine.TupleOf(results...)
	}
	if field := c.failureField(); field != "" {
		if err.IsSet() != engine.Yes {
			c.fillArguments(answer, err)
		}
		return c.Alloc(c.State, c.Site, "result", engine.RecordOf(answer, engine.Field{Name: field, Value: err}))
	}
	return postponed(answer, err)
}

// failureField returns the field in which the function's result holds the error, as in db.Create(&row).Error, or "".
func (c libraryCall) failureField() string {
	field := c.row.Fields[lib.Failure]
	if field == "" || len(c.Sig.Results) != 1 {
		return ""
	}
	typ := strings.TrimPrefix(c.Sig.Results[0].Name, "*")
	if row, _, _ := knownPackage(typ); row.Library != c.row.Library {
		return ""
	}
	return typ + "." + field
}

// resultsOf returns the results of a fallible call, given its error.
func (c call) resultsOf(answer, err *value) []*value {
	results := c.unknownResults(answer)
	if err.IsZero() {
		succeed(results, c.Sig)
	}
	results[len(results)-1] = err
	c.fillArguments(answer, err)
	return results
}

// fillArguments notes that what the call is handed to fill in now derives from the reply.
func (c call) fillArguments(answer, err *value) {
	for i := 1; i < min(len(c.Args), len(c.Sig.Args)); i++ {
		arg, t := c.Args[i], c.Sig.Args[i]
		if t.Kind != ir.Interface || isReaderType(t) {
			continue
		}
		if err.IsZero() && c.storesDrawn(arg, t) {
			c.Store(c.State, arg, answer.Part("stored").Tainted(engine.Hidden))
		}
		c.fill(arg, answer.Tainted(engine.Hidden))
	}
}

// storesDrawn reports whether an argument is a Kubernetes object that holds a random value.
// Once the server has the object, the next attempt reads that value back and does not draw another:
//
//	order.Status.Key = uuid.NewString()
//	client.Update(ctx, &order)
func (c call) storesDrawn(arg *value, t ir.Type) bool {
	isObject := arg.Kind == engine.Pointer && ir.Last(t.Name) == "Object"
	return isObject && c.Digest(c.State, "", arg).Drawn != nil
}

// addReply puts the watched response in the result whose type has the given field.
func (c libraryCall) addReply(results []*value, field string, answer *value) {
	i := slices.IndexFunc(c.Sig.Results, func(t ir.Type) bool { return t.Name+"."+ir.Last(field) == "*"+field })
	switch outcome := c.stage().Outcome; {
	case i < 0 || outcome == Declined:
	case outcome.Status == 0:
		results[i] = engine.Zero
	default:
		resp := engine.Field{Name: field, Value: c.response(outcome, answer, engine.Zero)}
		results[i] = c.Alloc(c.State, c.Site, "reply", engine.RecordOf(answer, resp))
	}
}

// postponedSort is the sort of a result that keeps its error until one of its methods is
// called, as in client.Get(ctx, key).Err(). Its parts are the answer and the error.
const postponedSort = "postponed"

func postponed(answer, err *value) *value {
	return &value{
		Kind: engine.Thing, Str: postponedSort, Parts: []*value{answer, err},
		ID: engine.Hash(answer.ID, err.ID), Taint: answer.Taint, Moved: answer.Moved,
	}
}

// pending returns the answer and the error that a receiver keeps, or nil if it is not surely such a result.
func pending(recv *value) (pair *value) {
	for _, v := range recv.Alts() {
		if v.Kind == engine.Pointer && v.Base != nil {
			v = v.Base // the method is that of an embedded struct
		}
		switch {
		case v.Kind == engine.Thing && v.Str == postponedSort:
			pair = engine.Join(pair, engine.TupleOf(v.Parts...))
		case !v.IsZero():
			return nil
		}
	}
	return pair
}

// collect runs a method of a postponed result, given its answer and its error.
func (c call) collect(pair *value) []*state {
	answer := engine.Derive(c.Name, engine.Extract(pair, 0))
	if !c.Sig.Fallible() {
		return c.Returns(c.unknownResults(answer)...)
	}
	for _, arg := range c.Args[1:] {
		c.fill(arg, answer.Tainted(engine.Hidden))
	}
	return c.Returns(c.resultsOf(answer, engine.Extract(pair, 1))...)
}
