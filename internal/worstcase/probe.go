package worstcase

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
)

// maxWork is how many numbers the probes for one estimate may compute, which takes a second or two.
// Past it, a count gets no formula, and a figure is marked as a default without the name of its setting.
const maxWork = 100_000

// maxFailures is how many uses of one cycle are probed in vain, before its count is taken to be no formula.
const maxFailures = 2

func (q *question) spent() bool { return q.work-q.began > maxWork }

// probe measures the retry with some settings at other values. Each probe needs a machine
// of its own, since a machine remembers what constructors have made of the settings.
func (q *question) probe(values map[*Setting]float64, count bool) (_ retry.Measure, ok bool) {
	if q.spent() {
		return retry.Measure{}, false
	}
	p := q.use.NewBench(q.suppose(values)).Replay(q.use, q.original)
	if p == nil {
		return retry.Measure{}, false
	}
	return p.Measure(q.outcome, count), true
}

// weigh finds the settings that the figures depend on, by changing each in turn. It is given the tally that rests on no default.
func (q *question) weigh(plain retry.Tally) {
	cycle := q.use.Site.Line()
	if q.influences[cycle] == nil {
		q.influences[cycle] = map[*Setting]Figures{}
	}
	influences := q.influences[cycle]
	counts := !math.IsInf(q.Attempts, 1)
	usual := q.Retry.Measure(q.outcome, counts)

	for _, s := range slices.Backward(q.read) {
		if !q.hasValue(s) {
			continue
		}
		valued := *s
		if n, found := q.usual.found[s]; found {
			valued.Value = n
		}
		if _, weighed := influences[s]; !weighed && !q.spent() {
			influences[s] = 0
			if m, ok := q.probe(map[*Setting]float64{s: another(&valued)}, counts); ok {
				influences[s] = differences(usual, m)
			}
		}
		if !s.Given {
			q.AtDefault |= influences[s]
		}
		if influences[s] != 0 || s.Given {
			q.Settings = slices.Insert(q.Settings, 0, &valued)
		}
	}
	if len(q.given) == 0 {
		before := retry.Measure{Tally: plain}
		if q.original.Trials[q.outcome] != nil {
			before = q.original.Measure(q.outcome, false)
		}
		before.Tally, usual.Tally = plain, q.Tally
		q.AtDefault |= differences(before, usual)
	}

	// Of a setting and the field that it is copied to, one is enough.
	all := slices.Clone(q.Settings)
	q.Settings = slices.DeleteFunc(q.Settings, func(s *Setting) bool {
		return slices.ContainsFunc(all, func(copied *Setting) bool {
			return slices.Contains(copied.names, s.id()) && !slices.Contains(s.names, copied.id())
		})
	})
}

// another returns a value for a setting that is near its own, and so does not change what kind of retry it makes.
func another(s *Setting) float64 {
	if s.Kind == ir.Int || s.Value == 0 {
		return s.Value + 1
	}
	return s.Value * 0.75
}

func differences(a, b retry.Measure) (changed Figures) {
	if a.Attempts != b.Attempts {
		changed |= Attempts
	}
	if a.Requests != b.Requests {
		changed |= Requests
	}
	if a.Waits != b.Waits || a.Attempts == b.Attempts && a.Waited != b.Waited {
		changed |= Wait
	}
	if a.Timeout != b.Timeout || a.Deadline != b.Deadline {
		changed |= Timeout
	}
	return changed
}

// fit finds formulas for the counts, in the settings that have no default, or one that turns the retry off.
func (q *question) fit() {
	off := q.Retry == q.original
	free := slices.DeleteFunc(slices.Clone(q.read), func(s *Setting) bool {
		turnsOff := off && s.Value <= 1
		return s.Kind != ir.Int || s.Given || q.hasValue(s) && !turnsOff
	})
	cycle := q.use.Site.Line()
	if len(free) == 0 || q.failures[cycle] >= maxFailures {
		return
	}
	topic := "counts"
	for _, call := range q.original.Calls() {
		topic += " " + call.Line()
	}
	q.Formulas = q.once(topic, func() Formulas {
		// A number that is read before the cycle may be data, and to fix it may send the run another way.
		turning := slices.DeleteFunc(slices.Clone(free), func(s *Setting) bool { return !q.isTurning(s) })
		formulas := q.formulasIn(turning)
		if formulas.Requests == nil && len(turning) < len(free) {
			formulas = cmp.Or(q.formulasIn(free), formulas)
		}
		if math.IsInf(q.Attempts, 1) && formulas.Attempts == nil {
			q.failures[cycle]++
		}
		return formulas
	})
}

// once returns what probes have shown of the same cycle and operation with the same settings, or else runs them.
func (q *question) once(topic string, probe func() Formulas) Formulas {
	key := topic + " " + q.use.Site.Line() + " " + q.original.Op.Site.Line()
	for _, s := range q.read {
		if !q.isTurning(s) && q.hasValue(s) {
			continue
		}
		key += fmt.Sprint(" ", s.id(), q.usual.found[s])
	}
	if _, ok := q.formulas[key]; !ok {
		q.formulas[key] = probe()
	}
	return q.formulas[key]
}

// nameDurations gives each duration that has no default a value that no code has, and looks where those turn up.
func (q *question) nameDurations() {
	values, byValue := map[*Setting]float64{}, map[float64]*Setting{}
	for i, s := range q.read {
		if s.Kind == ir.Duration && !q.hasValue(s) {
			n := float64(time.Second + time.Duration(i+1)*1009*time.Microsecond)
			values[s], byValue[n] = n, s
		}
	}
	if len(values) == 0 {
		return
	}
	named := q.once("durations", func() Formulas {
		m, _ := q.probe(values, false) // a zero measure names nothing
		return Formulas{Wait: byValue[m.Waits[0]], Timeout: byValue[m.Timeout], Deadline: byValue[m.Deadline]}
	})
	q.Formulas.Wait, q.Formulas.Timeout, q.Formulas.Deadline = named.Wait, named.Timeout, named.Deadline
}

// formulasIn tries each of some settings at each probe, while the others are at the first.
func (q *question) formulasIn(free []*Setting) Formulas {
	if len(free) == 0 {
		return Formulas{}
	}
	base := map[*Setting]float64{}
	for _, s := range free {
		base[s] = probes[0]
	}
	first, ok := q.probe(base, true)
	if !ok || math.IsInf(first.Attempts, 1) {
		return Formulas{}
	}
	var decisive []*Setting
	var attempts, requests, waited []series
	for _, s := range free {
		values := maps.Clone(base)
		values[s] = probes[1]
		second, ok := q.probe(values, true)
		if ok && second.Tally == first.Tally {
			continue
		}
		values[s] = probes[2]
		third, ok := q.probe(values, true)
		if !ok {
			return Formulas{}
		}
		decisive = append(decisive, s)
		attempts = append(attempts, series{first.Attempts, second.Attempts, third.Attempts})
		requests = append(requests, series{first.Requests, second.Requests, third.Requests})
		waited = append(waited, series{first.Waited, second.Waited, third.Waited})
	}
	if len(decisive) == 0 {
		return Formulas{}
	}
	return Formulas{Attempts: fit(decisive, attempts), Requests: fit(decisive, requests), Waited: fit(decisive, waited)}
}
