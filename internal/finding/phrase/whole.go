package phrase

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// whole names a call that was tried as a whole, without following it to its request. If the call
// is seen to lead to just one endpoint, the name says which: "Client.Submit (POST /v1/jobs)".
func whole(r *retry.Retry) string {
	var endpoints []string
	for _, op := range r.Ops {
		within := op.Site.Innermost(func(s *engine.Site) bool { return s.Same(r.Op.Site) }) != nil
		if within && op.Kind == known.Exchange && !Vague(op, op.Request) {
			endpoints = append(endpoints, Operation(op, op.Request))
		}
	}
	name := Operation(r.Op, r.Request)
	slices.Sort(endpoints)
	switch endpoints = slices.Compact(endpoints); {
	case len(endpoints) != 1 || endpoints[0] == name:
		return name
	case r.Op.Name == "":
		return endpoints[0]
	}
	return name + " (" + endpoints[0] + ")"
}
