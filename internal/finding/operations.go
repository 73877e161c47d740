package finding

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// An Operation is a write that suffers from a fault, as one caller makes it. In
//
//	func send(path string) error { for ... { client.Post(base+path, ...) } }
//	func Charge() error          { return send("/v1/charges") }
//	func Refund() error          { return send("/v1/refunds") }
//
// the fault is in send, and each of the three functions has an operation.
type Operation struct {
	// Fault has the caller's own request, and At is the caller's call. Its Identity is empty if only a use further in knows that.
	Fault
	Cause *engine.Site // where one edit would mend it; may be nil
}

// listOperations adds the operations that suffer from the rule's faults to the result. The faults must have their places.
func (j *judge) listOperations(uses []*retry.Use) {
	if !j.OfOperation {
		return
	}
	for _, u := range uses {
		retry.Guard(&j.result.Skipped, retry.SkipOf(u.Entry), func() {
			if !j.stands(u) {
				return
			}
			faults := j.faults[u]
			if len(faults) == 0 {
				faults = j.shown(u.Model())
			}
			for _, f := range faults {
				j.result.Operations = append(j.result.Operations, j.operation(f, u))
			}
		})
	}
}

// operation returns what a use makes of a fault that it shows, or that a use like it shows.
func (j *judge) operation(f *Fault, u *retry.Use) *Operation {
	op := &Operation{Fault: *f, Cause: j.Place(f)}
	op.Use, op.Identity = u, cmp.Or(j.answeredOnTheWay(f, u.Site), f.Identity)
	if f.Use != u {
		op.Op = counterpart(f.Op, f.Use, u)
		request := *f.Request
		request.URL, request.Varies = op.Op.Request.URL, op.Op.Request.Varies
		op.Request = &request
	}
	op.At = op.Op.Site.Path()[0]
	if f.Use == u && op.Cause != nil && (op.Cause.Func == u.Entry || u.Entry.Encloses(op.Cause.Func.Name)) {
		op.At = op.Cause
	}
	return op
}

// counterpart returns the operation of a use that stands where another has the given one, in the same cycle.
func counterpart(op known.Op, of, in *retry.Use) known.Op {
	if of == in {
		return op
	}
	way := of.Site.Toward(op.Site)
	sameCall := func(a, b *engine.Site) bool { return a.Instr == b.Instr }
	for _, other := range in.Loop.Ops {
		// The operation may be a call that stands for all that it leads to.
		if calls := in.Site.Toward(other.Site); len(calls) >= len(way) && slices.EqualFunc(calls[:len(way)], way, sameCall) {
			op.Site, op.Request = calls[len(way)-1], other.Request
			break
		}
	}
	return op
}

// Route names the calls that lead to a site, outermost first, in the same way in every package's analysis.
func Route(site *engine.Site) (route []string) {
	for _, s := range site.Path() {
		route = append(route, s.Line())
	}
	return route
}
