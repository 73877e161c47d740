package known

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// OK is the usual success of an HTTP request.
var OK = Status(http.StatusOK)

// HTTP is the transport of net/http, and of the libraries that are built on it.
var HTTP = &Transport{
	Name:      "HTTP",
	Successes: statuses(200, 201, 202, 204, 206),
	Failures: slices.Concat(
		[]Outcome{Refused, Reset, TimedOut, Truncated},
		statuses(400, 401, 403, 404, 405, 408, 409, 410, 422, 429, 500, 502, 503, 504),
		[]Outcome{Status(429).With(ShortHint), Status(503).With(ShortHint), Status(429).With(LongHint), Status(503).With(LongHint)}),
	Probes: slices.Concat(
		[]Outcome{Reset}, statuses(503, 429), []Outcome{Status(429).With(ShortHint)},
		statuses(400, 500, 401, 404), []Outcome{Refused, TimedOut, Truncated}, statuses(409, 502, 403)),
}

// Status returns the outcome of an HTTP request that is answered with a status.
func Status(code int) Outcome {
	o := Outcome{Class: Permanent, Label: strconv.Itoa(code), Status: code}
	switch {
	case code < 400:
		o.Class = Success
	case code >= 500:
		o.Class = PerhapsApplied
	case code == http.StatusTooManyRequests:
		o.Class = Throttled
	case slices.Contains([]int{408, 409, 421, 423, 425}, code):
		o.Class = NotSent
	}
	return o
}

func statuses(codes ...int) (all []Outcome) {
	for _, code := range codes {
		all = append(all, Status(code))
	}
	return all
}

// respond ends an HTTP exchange with its outcome.
func (c call) respond(outcome Outcome, answer, req *value) []*state {
	switch outcome {
	case Outcome{}:
		return c.Returns(c.response(outcome, answer, req), answer.Part("error"))
	case Refused, Reset, TimedOut, Failed:
		return c.Returns(engine.Zero, transportError(outcome))
	case Truncated, Done:
		return c.Returns(c.response(OK, answer, req), engine.Zero)
	}
	return c.Returns(c.response(outcome, answer, req), engine.Zero)
}

func (c call) response(outcome Outcome, answer, req *value) *value {
	body := answer.Part("body").NotZero()
	if answer.Has(engine.Reply) {
		body.Taint |= stream
	}
	fields := []engine.Field{{Name: responseType + ".Body", Value: body}, {Name: responseType + ".Request", Value: req}}
	if code := outcome.Status; code != 0 {
		from, role := answer.Taint&^engine.Hidden, status
		if !answer.Has(engine.Reply) || c.stage().Outcome != outcome {
			role = someSuccess
		}
		fields = append(fields,
			engine.Field{Name: responseStatus, Value: engine.Number(float64(code)).Tainted(from | role)},
			engine.Field{Name: responseType + ".Status", Value: engine.Text(outcome.Label + " " + http.StatusText(code)).Tainted(from)})
	}
	return c.Alloc(c.State, c.Site, "response", engine.RecordOf(answer, fields...))
}

// isExpected answers whether an operation that succeeds has the status that its code expects, where that is not 200.
func isExpected(fr *engine.Frame, got, expected *value) engine.Answer {
	if got.Has(someSuccess) && got.Num == http.StatusOK && expected.Kind == engine.Constant && int(expected.Num)/100 == 2 &&
		!slices.Contains(fr.Consts, ir.Const{Num: http.StatusOK}) {
		return engine.Yes
	}
	return engine.Maybe
}

// replyHeader returns a header of the watched reply.
func (w *World) replyHeader(name *value) *value {
	s := w.stage()
	v := engine.Derive("header", name).Tainted(engine.Reply)
	if !s.watches() || name.Kind == engine.Constant && !words.RetryAfter(name.Str) {
		v.Moved = w.m.Move(nil, engine.Told)
		return v
	}
	s.ReadsHint, s.GetsHint = true, true
	switch {
	case name.Kind != engine.Constant:
		return v.Tainted(server)
	case s.Outcome.Hint == LongHint:
		return engine.Text("86400").Tainted(engine.Reply | server | engine.Uncapped)
	case s.Outcome.Hint == ShortHint:
		return engine.Text("2").Tainted(engine.Reply | server)
	}
	return engine.Zero.Tainted(engine.Reply | server)
}
