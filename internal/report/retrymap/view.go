package retrymap

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/worstcase"
)

// A view is a retry as one outermost caller sees it.
type view struct {
	*tallied   // for the operation with the worst case, if the cycle repeats several
	at, caller place
	cycle      trail   // to the cycle
	ops        []trail // to each operation that it repeats, that of Retry first
	inner      []*view // the retries that those operations run, at any depth
}

// viewsOf returns the retries of some packages, each as seen from furthest out, and the functions that met an internal error.
func viewsOf(pkgs []lint.Package, a *atlas, given map[string]float64) (views []*view, skips []lint.Skip) {
	var all []*view
	for _, pkg := range pkgs {
		retries, skipped := retriesOf(pkg.Model, given)
		for _, skip := range skipped {
			skips = append(skips, lint.Skip{Position: pkg.Fset.Position(skip.Pos), Func: skip.Func, Reason: skip.Reason, Bug: skip.Bug})
		}
		byLoop := map[*retry.Loop]*view{}
		for _, r := range slices.SortedStableFunc(slices.Values(retries), worstOperationFirst) {
			at, caller := a.locate(r.own.Site)
			if at == (place{}) {
				continue
			}
			if byLoop[r.own.Loop] == nil {
				byLoop[r.own.Loop] = &view{tallied: r, at: at, caller: caller, cycle: trailTo(r.own.Site)}
				all = append(all, byLoop[r.own.Loop])
			}
			byLoop[r.own.Loop].ops = append(byLoop[r.own.Loop].ops, trailTo(r.own.Op.Site))
		}
	}
	views = slices.DeleteFunc(slices.Clone(all), func(v *view) bool { return slices.ContainsFunc(all, v.seenBetterBy) })
	for _, v := range views {
		for _, w := range views {
			if v.encloses(w) {
				v.inner = append(v.inner, w)
			}
		}
	}
	return views, skips
}

// worstOperationFirst prefers more requests, and then a write.
func worstOperationFirst(a, b *tallied) int {
	writes := func(r *tallied) int {
		if r.Request.Writes() {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(b.Requests, a.Requests), cmp.Compare(writes(b), writes(a)))
}

// seenBetterBy reports whether w is the same retry, seen from a caller further out.
func (v *view) seenBetterBy(w *view) bool {
	return len(w.cycle) > len(v.cycle) && w.cycle.endsWith(v.cycle)
}

// encloses reports whether w lies between the cycle of v and one of its operations.
func (v *view) encloses(w *view) bool {
	for _, op := range v.ops {
		for _, shared := range w.ops {
			if !op.endsWith(shared) && !shared.endsWith(op) {
				continue
			}
			// Of two cycles in one function that hold the same call, the outer one starts first.
			above := cmp.Compare(len(op)-len(v.cycle), len(shared)-len(w.cycle))
			if cmp.Or(above, cmp.Compare(w.cycle.last().line, v.cycle.last().line)) > 0 {
				return true
			}
		}
	}
	return false
}

// callees returns the inner retries that no other inner retry encloses.
func (v *view) callees() []*view {
	return slices.DeleteFunc(slices.Clone(v.inner), func(w *view) bool {
		return slices.ContainsFunc(v.inner, func(between *view) bool { return slices.Contains(between.inner, w) })
	})
}

// chain returns the cycle, and the calls that lead from it to the operation.
func (v *view) chain() trail {
	op := v.ops[0]
	return slices.Concat(trail{v.cycle.last()}, op[min(len(v.cycle), len(op))-1:])
}

// A trail is a site with the calls that lead to it, outermost first. Unlike a
// site, it compares equal whichever package's analysis came by it.
type trail []step

type step struct {
	function string
	line     int
}

func trailTo(site *engine.Site) (t trail) {
	for _, s := range site.Path() {
		t = append(t, step{s.Func.Name, int(s.Source.Line)})
	}
	return t
}

func (t trail) last() step { return t[len(t)-1] }

func (t trail) endsWith(end trail) bool {
	return len(t) >= len(end) && slices.Equal(t[len(t)-len(end):], end)
}

func (t trail) String() string { return fmt.Sprint([]step(t)) }

// A tallied retry has its worst case.
type tallied struct {
	*retry.Retry // at the defaults
	retry.Tally
	*worstcase.Estimate
	own *retry.Retry // as its use shows it, with the caller's own request
}

// retriesOf returns the retries of a package, unless a use from further out knows them better.
func retriesOf(m *finding.Result, given map[string]float64) (all []*tallied, skipped []retry.Skip) {
	retries := func(u *retry.Use) bool { return u.Loop != nil && len(u.Model().Loop.Retries()) > 0 }
	estimator, estimates := worstcase.NewEstimator(given), map[*retry.Retry]*worstcase.Estimate{}
	for _, u := range m.Uses {
		retry.Guard(&skipped, retry.SkipOf(u.Entry), func() {
			if !retries(u) || slices.ContainsFunc(u.Outer, retries) {
				return
			}
			for _, own := range u.Loop.Retries() {
				use, r := modelOf(u, own)
				if estimates[r] == nil {
					estimates[r] = estimator.Of(use, r, r.Outcomes)
				}
				e := estimates[r]
				all = append(all, &tallied{e.Retry, e.Tally, e, own})
			}
		})
	}
	return all, skipped
}

// modelOf returns the use and the retry whose trials answer for one of a use's retries.
func modelOf(u *retry.Use, r *retry.Retry) (*retry.Use, *retry.Retry) {
	sameCall := func(a, b *engine.Site) bool { return a.Instr == b.Instr }
	for _, other := range u.Model().Loop.Retries() {
		if slices.EqualFunc(other.Calls(), r.Calls(), sameCall) {
			return u.Model(), other
		}
	}
	return u, r
}
