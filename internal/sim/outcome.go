package sim

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// An Outcome is how an operation ends: with an HTTP status, or in one of the ways named here.
type Outcome int

// The outcomes that are no bare status.
const (
	OK        Outcome = http.StatusOK
	Refused   Outcome = 1 // the connection is never made
	Reset     Outcome = 2 // it is lost after the request was sent; also any error of an operation that is not HTTP
	TimedOut  Outcome = 3
	Truncated Outcome = 4 // the reply breaks off in its body

	// ShortHint and LongHint, added to a status, give the reply a Retry-After of seconds or of a day.
	ShortHint Outcome = 1000
	LongHint  Outcome = 2000
)

// Status returns the outcome's HTTP status, or 0 if no reply comes.
func (o Outcome) Status() int {
	switch {
	case o == Truncated:
		return http.StatusOK
	case o < OK:
		return 0
	}
	return int(o % ShortHint)
}

// Hinted reports whether the reply has a Retry-After header.
func (o Outcome) Hinted() bool { return o > ShortHint }

// An Op is a call that may fail for reasons outside the program.
type Op struct {
	Site *Site
	Kind OpKind
	Name string // of the function, unless the operation is an HTTP request or a callback

	Request *Request
}

// sameCall reports whether two operations are one call in the code, whichever client each goes through.
func (op Op) sameCall(other Op) bool {
	return op.Site.Same(other.Site) ||
		op.Kind == HTTP && op.Site.Instr == other.Site.Instr && op.Site.Caller.Same(other.Site.Caller) && op.Request.Made.Same(other.Request.Made)
}

// An OpKind tells how much is known of an operation.
type OpKind uint8

// The kinds of operation.
const (
	HTTP     OpKind = iota
	Remote          // a dial, a query, or a call into a package that uses the network
	Unseen          // a method of an interface, or a func value in a field
	Callback        // any other func value
)

// perform runs an operation. It returns the outcome, which is 0 in a survey, and the unknown that the reply derives from.
func (c *call) perform(op Op, req *Request) (Outcome, *value) {
	op.Site, op.Request = c.site, req
	answer := newUnknown(hash(c.site.id, req.Target), hidden)
	if s := c.run.survey; s != nil {
		s.ops = append(s.ops, op)
		return 0, answer
	}
	if t := c.run.trial; c.onTrial() || t != nil && t.twin(op) {
		t.strike(c.st, req)
		answer.taint = reply
		return t.outcome, answer
	}
	c.st.detour = true
	return OK, answer
}

// twin reports whether an operation is the one on trial, written out a second time or sent through another client.
func (t *trial) twin(op Op) bool {
	a, b := op.Request, t.op.Request
	if op.Kind != t.op.Kind || a.Target != b.Target || !slices.Equal(a.Methods, b.Methods) {
		return false
	}
	return a.Headers == b.Headers && op.Site.Func == t.op.Site.Func
}

func (c *call) onTrial() bool { return c.run.trial != nil && c.run.trial.op.Site.Same(c.site) }

// cancelled returns the path on which an operation fails because its context ended, if a trial needs it.
func (c *call) cancelled(ctx *value) []*state {
	if t := c.run.trial; t == nil || !t.last || !c.canEnd(ctx) {
		return nil
	}
	results := slices.Repeat([]*value{zero}, len(c.sig.Results))
	results[len(results)-1] = c.endedError()
	other := c.on(c.st.clone())
	other.st.end()
	return other.returns(results...)
}

// operate runs an operation that is not known to be an HTTP request.
func (c *call) operate(op Op) []*state {
	req := &Request{Unsure: true}
	ctx, target := c.background(), derive(c.name)
	for i, arg := range c.args {
		if len(c.args) == len(c.sig.Args) && c.sig.Args[i].Kind == ir.Context {
			ctx = arg
			continue
		}
		// What a helper tells its callback of the attempt does not make it another operation.
		if op.Kind != Callback || i == 0 || arg.has(picked) || !tellsAttempt(c.sig.Args[min(i, len(c.sig.Args)-1)].Kind) {
			target = c.digest(c.st, "", target, arg)
		}
		req.Local = req.Local || words.Loopback.MatchString(arg.text())
	}
	req.Target, req.Bounds = target.id, c.bounds(ctx)

	outcome, answer := c.perform(op, req)
	c.expose(answer.taint)
	if answer.has(hidden) && c.run.trial != nil && (op.Kind != Remote || c.inSession()) {
		c.mayWait()
		return c.guess(answer.tainted(volatile))
	}
	results := c.unknownResults(answer)
	switch outcome {
	case 0:
	case OK:
		succeed(results, c.sig)
	default:
		results[len(results)-1].nonzero = true
	}
	if i := slices.IndexFunc(c.sig.Results, func(t ir.Type) bool { return t.Name == "*"+responseType }); i >= 0 && outcome == OK {
		results[i] = c.response(OK, answer, zero)
	}
	return append(c.cancelled(ctx), c.returns(results...)...)
}

func tellsAttempt(k ir.Kind) bool {
	return k.Numeric() || k == ir.Bool || k == ir.Pointer || k == ir.Error
}

// respond ends an HTTP exchange with its outcome.
func (c *call) respond(outcome Outcome, answer, req *value) []*state {
	switch outcome {
	case 0:
		return c.returns(c.response(outcome, answer, req), answer.part("error"))
	case Refused, Reset, TimedOut:
		return c.returns(zero, transportError(outcome))
	}
	return c.returns(c.response(outcome, answer, req), zero)
}

func (c *call) response(outcome Outcome, answer, req *value) *value {
	body := answer.part("body").notZero()
	if answer.has(reply) {
		body.taint |= stream
	}
	fields := []field{{responseType + ".Body", body}, {responseType + ".Request", req}}
	if code := outcome.Status(); code != 0 {
		from := answer.taint &^ hidden
		if answer.has(reply) {
			from |= status
		}
		fields = append(fields,
			field{responseStatus, number(float64(code)).tainted(from)},
			field{responseType + ".Status", text(strconv.Itoa(code) + " " + http.StatusText(code)).tainted(from &^ status)})
	}
	return c.alloc(c.st, c.site, "response", recordOf(answer, fields...))
}

// replyHeader returns a header of the reply on trial.
func (m *Machine) replyHeader(name *value) *value {
	t := m.run.trial
	v := derive("header", name).tainted(reply)
	if t == nil || name.kind == constant && !words.Pacing.MatchString(name.str) {
		return v
	}
	t.ReadsHint = true
	switch {
	case !words.RetryAfter(name.str):
		return v.tainted(server)
	case t.outcome > LongHint:
		return text("86400").tainted(reply | server | uncapped)
	case t.outcome > ShortHint:
		return text("2").tainted(reply | server)
	}
	return zero.tainted(reply | server)
}
