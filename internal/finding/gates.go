package finding

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/retry"
)

// concludeGates asks each rule about each gate, and adds the faults to a result. Several gates that guard one piece of work make one fault.
func concludeGates(prog *program, gates []*handler.Gate, result *Result) (answers []answer) {
	reported := map[string]bool{}
	for _, d := range detectors {
		for _, g := range gates {
			if d.Gate == nil || g.Work == nil {
				continue
			}
			retry.Guard(&result.Skipped, retry.SkipOf(g.Start), func() {
				f := &Fault{Rule: d.Name, Verdict: d.Gate(g), Gate: g}
				if f.Answer != engine.Yes {
					return
				}
				cause, work := d.Place(f), f.Work().CallNear(f.Events[0])
				f.At, f.Identity = cause.Innermost((*engine.Site).Home), d.Name+" "+cause.Line()
				ofWork := d.Name + " before " + work.Line()
				if !cause.Own() || f.At == nil || reported[f.Identity] || reported[ofWork] || prog.answeredAbove(cause, f.Identity) {
					reported[ofWork] = true
					return
				}
				reported[f.Identity], reported[ofWork] = true, true
				result.Faults = append(result.Faults, f)
				answers = append(answers, answer{Rule: d.Name, Of: f.Identity, Identity: f.Identity})
			})
		}
	}
	return answers
}

// answeredAbove reports whether another package on the way to a site has reported a fault.
func (p *program) answeredAbove(site *engine.Site, identity string) bool {
	for s := range site.Stack() {
		if !s.Own() || s.Home() {
			continue
		}
		for _, a := range p.contents(s.Package()).Answered {
			if a.Identity == identity {
				return true
			}
		}
	}
	return false
}

// Work returns the work that a gate's fault is about.
func (f *Fault) Work() handler.Event { return f.Events[len(f.Events)-1] }

// AtEvent is the place of a gate's fault: the call that leads to the event at fault, in the function that also has the work.
func AtEvent(f *Fault) *engine.Site { return f.Events[0].CallNear(f.Work()) }

// Across judges each passage through a gate. There is a fault if one shows it and no other rules it out:
// the paths are the code's guesses at settings and errors, and a safeguard on any of them is taken to be in use.
func Across(g *handler.Gate, judge func(handler.Passage) Verdict) (all Verdict) {
	rank := map[engine.Answer]int{engine.Yes: 1, engine.Maybe: 2, engine.No: 3}
	for _, p := range g.Passages {
		if v := judge(p); v.Reason != "" && (all.Reason == "" || rank[v.Answer] > rank[all.Answer]) {
			all = v
		}
	}
	return all
}
