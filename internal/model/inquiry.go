package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/sim"
)

// An inquiry surveys the functions of one package, callees first, and gathers the views that they give.
type inquiry struct {
	*program
	result  *Result
	visited map[*ir.Func]bool
	methods map[string][]*ir.Func // by their bare names
	views   []*view
	dull    map[anchor]bool // cycles that are no retry for any caller
	spent   map[anchor]int  // on the views that callers have of each cycle
	alike   map[uint64]*view
}

// The limits of an inquiry.
const (
	maxHeight = 4 // how many calls above a send or a cycle its callers are surveyed
	maxOps    = 8 // how many operations of one cycle are tried

	maxLoopSteps = 2 * sim.MaxSteps // after which no further operation of a cycle is tried
	maxViewSteps = 5 * sim.MaxSteps // after which no further caller's view of a cycle is
	cheapView    = sim.MaxSteps / 8 // a view that takes fewer steps does not count toward that
)

func newInquiry(p *program, result *Result) *inquiry {
	result.Path = p.home.Path
	q := &inquiry{program: p, result: result, visited: map[*ir.Func]bool{}, methods: map[string][]*ir.Func{}, dull: map[anchor]bool{}, spent: map[anchor]int{}, alike: map[uint64]*view{}}
	for _, fn := range p.home.Funcs {
		if _, ok := p.home.dir.Method[fn.Name]; ok && p.home.dir.ByName[fn.Name] != nil {
			q.methods[ir.Last(fn.Name)] = append(q.methods[ir.Last(fn.Name)], fn)
		}
	}
	return q
}

func (q *inquiry) run() {
	for _, fn := range q.home.Funcs {
		if fn.Test == q.tests {
			q.visit(fn)
		}
	}
	q.conclude()
}

// visit surveys a function, if it or an open function that it uses calls for that.
func (q *inquiry) visit(fn *ir.Func) {
	if q.visited[fn] || fn.Test != q.tests {
		return
	}
	q.visited[fn] = true
	height := maxHeight + 1
	uses := func(name string) {
		if callee := q.home.dir.ByName[name]; callee != nil {
			q.visit(callee)
		}
		if h, open := q.height(name); open {
			height = min(height, h+1)
		}
	}
	for in := range fn.Instrs() {
		switch in.Op {
		case ir.Call, ir.Closure:
			uses(in.Name)
		case ir.Invoke:
			for _, method := range q.methods[in.Name] {
				uses(method.Name)
			}
		}
	}
	if q.machine.Starts(fn) {
		height = 0
	}
	if height > maxHeight {
		return
	}

	_, name := ir.Split(fn.Name)
	skip := Skip{Pos: fn.Source.Pos(), Func: name}
	w := &watcher{inquiry: q, entry: fn, sends: map[route][]send{}, finished: true}
	q.result.guard(skip, func() {
		if !q.machine.Survey(fn, w) || !w.finished {
			skip.Reason = fmt.Sprintf("its analysis takes more than %d steps", sim.MaxSteps)
			q.result.Skipped = append(q.result.Skipped, skip)
		}
		w.judgeSends()
	})
	if w.open {
		q.heights[fn.Name] = height
		if !q.tests {
			q.home.Open = append(q.home.Open, opening{fn.Name, height})
		}
	}
}

// A watcher takes note of one survey.
type watcher struct {
	*inquiry
	entry    *ir.Func
	sends    map[route][]send
	routes   []route // in the order seen
	open     bool    // a caller may change the answer
	finished bool

	spentBelow int // steps, on cycles in the functions that the entry calls
}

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
		if every(paths, func(t send) bool { return hangs(t.req) }) {
			v.faults = append(v.faults, &Fault{Kind: NoTimeout, Op: op, Request: s.req})
		}
		if k := s.req.Key; k != nil && k.Sure && k.Constant && s.req.Varies && Writes(s.req) {
			v.faults = append(v.faults, &Fault{Kind: KeyReuse, Op: op, Request: s.req})
		}
		bounded := s.req.Hidden || s.req.Guarded || len(s.req.Deadlines) > 0
		w.open = w.open || w.ours(s.req.Send) && (!bounded && (s.req.Callers || s.req.CallersClient) || s.req.Key != nil && s.req.Key.Drawn == nil)
	}
}

func hangs(req *Request) bool { return !req.Bounded() && !req.Guarded && !req.CallersClient }

// Loop implements sim.Watcher.
func (w *watcher) Loop(loop *sim.Loop) bool {
	at := anchorOf(loop.Site)
	if spent := w.spent[at]; w.dull[at] || loop.Site.Caller != nil && (spent > maxViewSteps || w.spentBelow > maxLoopSteps) {
		return false
	}
	v := w.newView(w.entry, loop.Site)
	v.loop = loop
	likeness := loop.Likeness()
	if like := w.alike[likeness]; like != nil && len(v.calls) > 0 && !settings.Current.Map {
		v.like, v.retries = like, like.retries
		w.open = w.open || like.open
		return len(v.retries) > 0
	}

	start := w.machine.Steps
	w.tryOps(v)
	if cost := w.machine.Steps - start; len(v.calls) > 0 && cost > cheapView {
		w.spent[at] += cost
		w.spentBelow += cost
	}
	w.open = w.open || v.open
	// What is reported at a caller must be found anew for each caller.
	if len(v.calls) > 0 && every(v.faults, func(f *Fault) bool { return w.atHome(v, f) }) {
		w.alike[likeness] = v
	}
	w.dull[at] = !v.open && len(v.faults) == 0 && loop.Library == nil && len(loop.Ops) > 0 && every(loop.Ops, func(op sim.Op) bool {
		return !slices.ContainsFunc(within(loop.Site, op.Site), func(s *Site) bool { return s.Instr.Op != ir.Call })
	})
	return len(v.retries) > 0
}

// tryOps finds the retries and the faults of a view of a cycle.
func (w *watcher) tryOps(v *view) {
	loop := v.loop
	v.open = loop.Defers && len(loop.Ops) == 0
	start := w.machine.Steps
	ops := slices.DeleteFunc(slices.Clone(loop.Ops), func(op sim.Op) bool { return !w.answersFor(loop.Site, op) })
	slices.SortStableFunc(ops, func(a, b sim.Op) int { return cmp.Compare(a.Kind, b.Kind) }) // the best known first
	for _, op := range ops[:min(len(ops), maxOps)] {
		if w.machine.Steps-start > maxLoopSteps {
			w.finished = false
			return
		}
		success := loop.Try(op, sim.OK)
		w.finished = w.finished && success.Finished
		if r := retryOf(loop, op, success); r != nil {
			v.retries, v.faults, v.open = append(v.retries, r), append(v.faults, r.faults()...), true
		} else if f := sharedKey(loop, op, success); f != nil {
			v.faults = append(v.faults, f)
		}
		v.open = v.open || loop.Defers && (len(again(success)) == 0 || repeatsRequest(success))
	}
}
