package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	spent   map[anchor]int // on the views that callers have of each cycle
	alike   map[uint64]*view
}

// The limits of an inquiry.
const (
	maxHeight = 4 // how many calls above a send or a cycle its callers are surveyed
	maxOps    = 8 // how many operations of one cycle are tried

	maxSendsPerCall  = 5 // how many of those may lie below one call
	maxOthersPerCall = 2 // the same, for an operation that is no HTTP request

	maxLoopSteps = 2 * sim.MaxSteps // after which no further operation of a cycle is tried
	maxViewSteps = 5 * sim.MaxSteps // after which no further view of a cycle is, but for those of its direct callers
	cheapView    = sim.MaxSteps / 8 // a view that takes fewer steps does not count toward that
)

func newInquiry(p *program, result *Result) *inquiry {
	result.Path = p.home.Path
	q := &inquiry{program: p, result: result, visited: map[*ir.Func]bool{}, methods: map[string][]*ir.Func{}, spent: map[anchor]int{}, alike: map[uint64]*view{}}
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
	hands := false // on a function literal that captures nothing, and is open
	for _, c := range fn.Consts {
		if strings.HasPrefix(c.Func, fn.Name+"$") {
			uses(c.Func)
			hands = hands || q.Open(q.home.dir.ByName[c.Func])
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
	w := &watcher{inquiry: q, entry: fn, sends: map[route][]send{}, own: map[string]bool{}, open: hands, finished: true}
	q.result.guard(skip, func() {
		if !q.machine.Survey(fn, w) || !w.finished {
			skip.Reason = fmt.Sprintf("its analysis takes more than %d steps", sim.MaxSteps)
			q.result.Skipped = append(q.result.Skipped, skip)
		}
		w.judgeSends()
	})
	for _, line := range slices.Sorted(maps.Keys(w.own)) {
		if q.dull[line] = !w.own[line]; q.dull[line] && !q.tests {
			q.home.Dull = append(q.home.Dull, line)
		}
	}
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
	routes   []route         // in the order seen
	own      map[string]bool // the lines of the entry's own cycles, and whether each is open
	open     bool            // a caller may change the answer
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
		w.open = w.open || w.ours(s.req.Send) && (!bounded && (s.req.Callers || s.req.CallersClient) || s.req.CallersLimit || s.req.Key != nil && s.req.Key.Drawn == nil)
	}
}

func hangs(req *Request) bool { return !req.Bounded() && !req.Guarded && !req.CallersClient }

// Loop implements sim.Watcher.
func (w *watcher) Loop(loop *sim.Loop) bool {
	at := anchorOf(loop.Site)
	if by := loop.Site.Caller; by != nil && (w.Dull(loop.Site) || by.Caller != nil && w.spent[at] > maxViewSteps || w.spentBelow > maxLoopSteps) {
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
		if w.spentBelow += cost; len(v.calls) > 1 {
			w.spent[at] += cost
		}
	}
	w.open = w.open || v.open
	// What is reported at a caller must be found anew for each caller.
	if len(v.calls) > 0 && every(v.faults, func(f *Fault) bool { return w.atHome(v, f) }) {
		w.alike[likeness] = v
	}
	if len(v.calls) == 0 && loop.Library == nil {
		w.own[lineOf(loop.Site)] = w.own[lineOf(loop.Site)] || v.open
	}
	return len(v.retries) > 0
}

// chooseOps returns the operations of a cycle that are worth a trial, the best known first.
// Those that one call in the cycle leads to mostly fare alike, so a few stand for all.
func (w *watcher) chooseOps(loop *sim.Loop) (chosen []sim.Op) {
	ops := slices.Clone(loop.Ops)
	depth := func(op sim.Op) int { return len(op.Site.Path()) }
	slices.SortStableFunc(ops, func(a, b sim.Op) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(depth(a), depth(b))) })
	perCall := map[uint64]int{}
	for _, op := range ops {
		call, most := below(loop.Site, op.Site).ID(), maxOthersPerCall
		if op.Kind == sim.HTTP {
			most = maxSendsPerCall
		}
		if len(chosen) < maxOps && perCall[call] < most && w.answersFor(loop.Site, op) && !foreignHook(loop, op) {
			perCall[call]++
			chosen = append(chosen, op)
		}
	}
	return chosen
}

// foreignHook reports whether an operation is a func value that another package calls for its own ends.
func foreignHook(loop *sim.Loop, op sim.Op) bool {
	return op.Kind == sim.Callback && op.Site.Package() != loop.Site.Package() && len(within(loop.Site, op.Site)) > 2
}

// tryOps finds the retries and the faults of a view of a cycle.
func (w *watcher) tryOps(v *view) {
	loop := v.loop
	v.open = loop.Defers && len(loop.Ops) == 0
	start := w.machine.Steps
	for _, op := range w.chooseOps(loop) {
		if w.machine.Steps-start > maxLoopSteps {
			w.finished = false
			return
		}
		r := retryOf(loop, op)
		w.finished = w.finished && !r.tooLong
		if len(r.Outcomes) == 0 {
			if f := sharedKey(loop, op, r.success); f != nil {
				v.faults = append(v.faults, f)
			}
			v.open = v.open || r.plausible()
			continue
		}
		faults := r.faults()
		v.retries, v.faults = append(v.retries, r), append(v.faults, faults...)
		v.open = v.open || len(faults) > 0 || !r.settled(len(v.calls)) || settings.Current.Map
	}
}
