package model

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/sim"
)

// conclude gives each fault that stands its one place, and lists the retries.
func (q *inquiry) conclude() {
	type spot struct {
		kind Kind
		pos  token.Pos
	}
	taken := map[spot]bool{}
	q.link()
	for _, v := range q.views {
		for _, f := range v.faults {
			if !v.stands(f.Kind) || q.reported(v, f) {
				continue
			}
			if f.At = q.place(v, f); f.At == nil || !f.Pos().IsValid() || f.At.Func.Test != q.tests {
				continue
			}
			q.blame(f.Kind, v, f.At)
			q.blame(f.Kind, v, v.site.Path()[0])
			if here, ring := (spot{f.Kind, f.Pos()}), (spot{f.Kind, ringOf(f)}); !taken[here] && !taken[ring] {
				taken[here], taken[ring] = true, true
				q.result.Faults = append(q.result.Faults, f)
			}
		}
		if len(v.calls) == 0 && len(v.retries) > 0 && !slices.ContainsFunc(v.retries, (*Retry).mayJitter) {
			q.blame(FixedDelay, v, v.site) // no caller can choose otherwise
		}
		q.list(v)
	}
}

// ringOf tells the functions that call each other in a ring by one position, whichever of them a view begins at.
// For a fault of anything else, it is the fault's own.
func ringOf(f *Fault) token.Pos {
	if f.Retry == nil || len(f.Retry.Recursions) == 0 || f.At.Func != f.Retry.Site.Func {
		return f.Pos()
	}
	pos := f.At.Func.Source.Pos()
	for _, call := range within(f.Retry.Site, f.Retry.Recursions[0]) {
		pos = min(pos, call.Func.Source.Pos())
	}
	return pos
}

func (q *inquiry) blame(kind Kind, v *view, at *Site) {
	if b := blameOf(kind, v.site, at); !q.tests && !q.blamed[b] {
		q.blamed[b] = true
		q.home.Blamed = append(q.home.Blamed, b)
	}
}

// list adds the retries of a view to the result, unless a view from further out knows better.
func (q *inquiry) list(v *view) {
	if !q.settings.Map || v.hasFurther() {
		return
	}
	for _, r := range v.retries {
		r.count()
		q.result.Retries = append(q.result.Retries, r)
	}
}

// place returns where a fault is reported, or nil if this package does not answer for it.
func (q *inquiry) place(v *view, f *Fault) *Site {
	switch f.Kind {
	case NoTimeout:
		return q.placeTimeout(v, f.Request)
	case KeyReuse:
		if f.Loop != nil {
			return q.lastLocal(below(f.Loop, f.Op.Site))
		}
		if set := f.Request.Key.Set; q.local(set) && !v.inherited(KeyReuse) {
			return set
		}
		return nil
	case KeyInLoop:
		if made := keyMade(f.Retry, f.Request.Key); q.local(made) && made.Source.Pos().IsValid() {
			return made
		}
		return q.holder(f.Retry)
	case FixedDelay, UnboundedLoop, CtxSleep, RetryAfter:
		return q.chooser(v, f)
	}
	return q.holder(f.Retry)
}

// atHome reports whether a fault is reported in one place for all callers, or not at all.
func (q *inquiry) atHome(v *view, f *Fault) bool {
	if f.Retry == nil || f.Retry.Library != nil {
		return false
	}
	if q.reported(v, f) {
		return true
	}
	return q.local(v.site) && f.Retry.callback() == nil
}

// answersFor reports whether a cycle is the user's business: it is in their
// code, or a dependency runs it for their callback or their request.
func (q *inquiry) answersFor(cycle *Site, op sim.Op) bool {
	if q.ours(cycle) || q.ours(op.Request.Made) || slices.ContainsFunc(within(cycle, op.Site), q.ours) {
		return true
	}
	call := q.lastLocal(cycle)
	return call != nil && call.Instr.Call != nil && slices.ContainsFunc(call.Instr.Call.Results, func(t ir.Type) bool { return t.Name == "*net/http.Response" })
}

// placeTimeout returns the send, or the call that hands another package of the user's an unbounded context or client.
func (q *inquiry) placeTimeout(v *view, req *Request) *Site {
	switch {
	case q.local(req.Send):
		return req.Send
	case q.ours(req.Send) && (q.local(req.Endless) || q.local(req.Client)) && !v.inherited(NoTimeout):
		return q.lastLocal(req.Send)
	}
	return nil
}

// chooser returns where the policy of a retry is chosen.
func (q *inquiry) chooser(v *view, f *Fault) *Site {
	r := f.Retry
	switch {
	case r.Library != nil:
		if q.local(r.Chosen) {
			return r.Chosen
		}
		if q.ours(r.Chosen) && q.ours(r.Request.Made) && !q.local(r.Request.Made) {
			return nil // another package of the user's chooses the policy, and sends under it
		}
		return q.lastLocal(r.Site)
	case !q.local(r.Site):
		if call := q.lastLocal(r.Site); call != nil && (!q.ours(r.Site) || len(within(call, r.Site)) <= maxOptionCalls+1) {
			return call
		}
		return nil
	case v.inherited(f.Kind):
		return nil
	case len(v.calls) > 0 && (f.Kind == FixedDelay || f.Kind == UnboundedLoop) && v.chosenByCaller(f):
		return r.Site.Path()[0]
	case f.Kind != UnboundedLoop && len(f.Waits) > 0:
		return below(r.Site, f.Waits[0].Site)
	case len(r.Recursions) > 0:
		return below(r.Site, r.Recursions[0])
	}
	return r.Site
}

// holder returns the call of the operation in the function that holds the
// cycle, or in the one that passes the callback.
func (q *inquiry) holder(r *Retry) *Site {
	if call := r.callback(); call != nil {
		if q.local(call) && call.Func.IsLiteral() {
			return call
		}
		if r.Library == nil && r.Site.Caller != nil {
			return q.lastLocal(r.Site.Caller)
		}
	}
	if at := q.lastLocal(below(r.Site, r.Op.Site)); at != nil && !q.bystander(at, r) {
		return at
	}
	return nil
}

// bystander reports whether a call is too far above a retry in another package of the user's to have chosen anything of it.
func (q *inquiry) bystander(call *Site, r *Retry) bool {
	switch made := r.Request.Made; {
	case q.local(r.Site) || q.local(made):
		return false
	case q.ours(r.Site):
		return len(within(call, r.Site)) > maxOptionCalls
	default:
		return q.ours(made) && len(within(call, made)) >= maxOptionCalls
	}
}

// below returns the call, in the function of a cycle, that leads to a site within the cycle.
func below(cycle, s *Site) *Site { return within(cycle, s)[0] }

// within returns that call, those that follow it, and the site.
func within(cycle, s *Site) []*Site {
	path := s.Path()
	return path[min(len(cycle.Path()), len(path))-1:]
}

// Calls returns those that lead from the cycle's function to the operation, outermost first.
func (r *Retry) Calls() []*Site { return within(r.Site, r.Op.Site) }

// callback returns the call that leads to the operation, in the innermost
// function that was handed to the cycle's function. It returns nil if there is none.
func (r *Retry) callback() (call *Site) {
	if r.Site.Caller == nil && r.Library == nil {
		return nil
	}
	inner := r.Calls()
	for i, s := range inner[1:] {
		by := inner[i].Instr
		passed := by.Op == ir.CallValue || i == 0 && r.Library != nil && r.Library.Callback
		if passed && (call == nil && !nests(s, r.Site) || slices.ContainsFunc(r.Site.Path(), func(outer *Site) bool { return outer != r.Site && nests(s, outer) })) {
			call = s
		}
	}
	if call == nil && r.Library != nil && r.Library.Callback && len(inner) > 1 {
		return inner[1]
	}
	return call
}

// nests reports whether the function of one site is a literal within that of another.
func nests(inner, outer *Site) bool { return strings.HasPrefix(inner.Func.Name, outer.Func.Name+"$") }

// keyMade returns the call that makes a key, in the function that puts it in the request.
func keyMade(r *Retry, k *sim.Key) *Site {
	if k.Drawn == nil {
		return k.Set
	}
	user := k.Set
	if user == nil {
		user = r.Op.Site
	}
	drawn, set := k.Drawn.Path(), user.Path()
	i := 0
	for i < len(drawn)-1 && i < len(set)-1 && drawn[i].Same(set[i]) {
		i++
	}
	return drawn[i]
}
