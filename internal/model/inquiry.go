package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/sim"
)

// An inquiry surveys the functions of one package, callees first, and gathers the views that they give.
type inquiry struct {
	*program
	result   *Result
	visited  map[*ir.Func]bool // in this pass
	surveyed map[*ir.Func]bool
	methods  map[string][]string // by their bare names
	views    []*view
	spent    map[anchor]int // on the views that callers have of each cycle
	alike    map[uint64]*view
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
	q := &inquiry{
		program: p, result: result,
		surveyed: map[*ir.Func]bool{}, methods: map[string][]string{}, spent: map[anchor]int{}, alike: map[uint64]*view{},
	}
	for _, fn := range p.home.Funcs {
		if _, ok := p.home.dir.Method[fn.Name]; ok && p.home.dir.ByName[fn.Name] != nil {
			q.methods[ir.Last(fn.Name)] = append(q.methods[ir.Last(fn.Name)], fn.Name)
		}
	}
	return q
}

func (q *inquiry) run() {
	// Where functions call each other in a ring, a caller is visited before its callee is known to be open.
	for known := -1; known < len(q.surveyed); {
		known, q.visited = len(q.surveyed), map[*ir.Func]bool{}
		for _, fn := range q.home.Funcs {
			q.visit(fn)
		}
	}
	q.conclude()
}

// visit surveys a function, if it or an open function that it uses calls for that.
func (q *inquiry) visit(fn *ir.Func) {
	if q.visited[fn] || q.surveyed[fn] || fn.Test != q.tests {
		return
	}
	q.visited[fn] = true
	height := maxHeight + 1
	for _, name := range q.usedBy(fn) {
		if callee := q.home.dir.ByName[name]; callee != nil {
			q.visit(callee)
		}
		if h, open := q.height(name); open {
			height = min(height, h+1)
		}
	}
	if q.machine.Starts(fn) {
		height = 0
	}
	if height <= maxHeight && q.survey(fn) {
		q.heights[fn.Name] = height
		if !q.tests {
			q.home.Open = append(q.home.Open, opening{fn.Name, height})
		}
	}
}

// usedBy names the functions that one may call or hand on.
func (q *inquiry) usedBy(fn *ir.Func) []string {
	names := bareLiterals(fn)
	for in := range fn.Instrs() {
		switch in.Op {
		case ir.Call, ir.Closure:
			names = append(names, in.Name)
		case ir.Invoke:
			names = append(names, q.methods[in.Name]...)
		}
	}
	return names
}

// bareLiterals names a function's literals that capture nothing. They are constants, and no survey sees them made.
func bareLiterals(fn *ir.Func) (names []string) {
	for _, c := range fn.Consts {
		if c.Func != "" && strings.HasPrefix(c.Func, fn.Name+"$") {
			names = append(names, c.Func)
		}
	}
	return names
}

// survey gathers the views that a function gives, and reports whether a caller may change any.
func (q *inquiry) survey(fn *ir.Func) (open bool) {
	q.surveyed[fn] = true
	_, name := ir.Split(fn.Name)
	skip := Skip{Pos: fn.Source.Pos(), Func: name}
	w := &watcher{inquiry: q, entry: fn, sends: map[route][]send{}, cycles: map[string]bool{}, finished: true}
	q.result.guard(skip, func() {
		if !q.machine.Survey(fn, w) || !w.finished {
			skip.Reason = fmt.Sprintf("its analysis takes more than %d steps", sim.MaxSteps)
			q.result.Skipped = append(q.result.Skipped, skip)
		}
		w.judgeSends()
	})
	for _, line := range slices.Sorted(maps.Keys(w.cycles)) {
		s := sight{fn.Name, line}
		if q.dull[s] = !w.cycles[line]; q.dull[s] && !q.tests {
			q.home.Dull = append(q.home.Dull, s)
		}
	}
	return w.open || slices.ContainsFunc(bareLiterals(fn), func(name string) bool {
		_, open := q.height(name)
		return open
	})
}

// A watcher takes note of one survey.
type watcher struct {
	*inquiry
	entry    *ir.Func
	sends    map[route][]send
	routes   []route         // in the order seen
	cycles   map[string]bool // the lines of the cycles that were seen, and whether each is open
	open     bool            // a caller may change the answer
	finished bool

	spentBelow int // steps, on cycles in the functions that the entry calls
}
