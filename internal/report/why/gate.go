package why

import (
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
)

// gatesAt returns the gates that have an event on a line, or a call that leads to one.
func gatesAt(result *finding.Result, at Line) (gates []*handler.Gate) {
	leads := func(e handler.Event) bool { return at.leadsTo(e.Site) }
	for _, g := range result.Gates {
		if leads(g.Event) || slices.ContainsFunc(g.Passages, func(p handler.Passage) bool { return slices.ContainsFunc(p.Events, leads) }) {
			gates = append(gates, g)
		}
	}
	return gates
}

var deeds = map[handler.Verb]string{
	handler.Read: "looks the key up in", handler.Claim: "claims the key in", handler.Write: "writes the key to",
	handler.Delete: "deletes the key from", handler.Expire: "sets the key's lifetime in", handler.Unseen: "hands the key to",
	handler.Work: "runs", handler.Commit: "commits by",
}

func (e *explanation) gate(g *handler.Gate) {
	_, start := ir.Split(g.Start.Name)
	e.line(0, "the lookup of a key at %s, as reached from %s", g.Site, start)
	if g.Work == nil {
		e.line(1, "not a gate: a duplicate that it finds skips no work")
		return
	}
	e.line(1, "a gate: a duplicate that it finds skips %s (%s)", g.Work.Name, g.Work.Site)
	for _, failed := range []bool{false, true} {
		e.passage(g, failed)
	}
	var all []*finding.Fault
	for _, d := range finding.Detectors() {
		if d.Gate != nil {
			all = append(all, &finding.Fault{Rule: d.Name, Verdict: d.Gate(g), Gate: g})
		}
	}
	e.answers(1, all)
}

// passage tells the longest of the ways through a gate on which the work fails, or does not.
func (e *explanation) passage(g *handler.Gate, failed bool) {
	var events []handler.Event
	for _, p := range g.Passages {
		if len(p.Events) > len(events) && failed == slices.ContainsFunc(p.Events, func(x handler.Event) bool { return x.Failed }) {
			events = p.Events
		}
	}
	if len(events) > 0 {
		e.line(1, "when the work %s, the first delivery", map[bool]string{false: "succeeds", true: "fails"}[failed])
	}
	for _, x := range events {
		e.line(2, "%s %s (%s)", deeds[x.Verb], x.Name, x.Site)
	}
}
