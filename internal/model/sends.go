package model

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sim"
)

// A route is a send, through one client.
type route struct {
	send, client uint64
	callers      bool
}

type send struct {
	site *Site
	req  *Request
}

// Send implements sim.Watcher.
func (w *watcher) Send(site *Site, req *Request) {
	id := route{req.Send.ID(), req.Client.ID(), req.CallersClient}
	if w.sends[id] == nil {
		w.routes = append(w.routes, id)
	}
	w.sends[id] = append(w.sends[id], send{site, req})
}

// judgeSends looks at each send as a whole. It hangs if, with some client, no path to it has a bound.
func (w *watcher) judgeSends() {
	for _, id := range w.routes {
		paths := w.sends[id]
		s := paths[0]
		v, op := w.newView(w.entry, s.req.Send), sim.Op{Site: s.site}
		if every(paths, func(t send) bool { return hangs(t.req) }) && !w.fallsBack(s.req) {
			v.faults = append(v.faults, &Fault{Kind: NoTimeout, Op: op, Request: s.req})
		}
		if k := s.req.Key; k != nil && k.Sure && k.Constant && s.req.Varies && s.req.Writes() {
			v.faults = append(v.faults, &Fault{Kind: KeyReuse, Op: op, Request: s.req})
		}
		bounded := s.req.Hidden || s.req.Guarded || len(s.req.Deadlines) > 0
		w.open = w.open || w.ours(s.req.Send) && (!bounded && (s.req.Callers || s.req.CallersClient) || s.req.CallersLimit || s.req.Key != nil && s.req.Key.Drawn == nil)
	}
}

func hangs(req *Request) bool { return !req.Bounded() && !req.Guarded && !req.CallersClient }

// fallsBack reports whether a library makes the client within the send, in case a caller's has none.
func (w *watcher) fallsBack(req *Request) bool {
	return req.Client.Same(req.Send) && !req.DefaultClient &&
		slices.ContainsFunc(w.routes, func(r route) bool { return r.send == req.Send.ID() && r.callers })
}
