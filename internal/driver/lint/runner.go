package lint

import (
	"go/ast"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
)

// noModule is the problem of a package that the analysis would pass over in silence, as it does the standard library.
var noModule = packages.Error{Msg: "it is in no module; retrylint needs a go.mod, and GO111MODULE must not be off"}

// A runner does one job.
type runner struct {
	Job
	graph *load.Graph
	nodes []*node // in the graph's order
	index map[*load.Package]int

	importers map[string]map[string]importers // by the directory of a module and the path of a package, once they are asked for

	// source is the graph in which the code of a dependency is read. It is a fork if graph has types from the cache.
	source *load.Graph
}

// A node is a package, with what the run knows of it.
type node struct {
	*load.Package
	deps []*node
	key  cache.Key // of its files and those of all below it
	kit  string    // the retrykit that its fixes import, which other files decide

	stale    bool          // it is analysed in this run
	analysed chan struct{} // closed once it is, if it is stale
	sound    func() bool   // neither it nor any below it has an error; to be asked once it is checked

	exported sync.Once // its types are offered to the cache

	code   []byte // what its fact adds to those of its imports, if it is the user's own
	fact   func() *finding.Fact
	report *report         // nil unless it is named, and fit for analysis
	model  *finding.Result // if the job is live
}

func newRunner(job Job) (*runner, error) {
	job.Tests, job.Excludes = job.Settings.Tests, job.Settings.Excludes
	graph, err := load.List(job.Config)
	if err != nil {
		return nil, err
	}
	r := &runner{Job: job, graph: graph, source: graph, index: map[*load.Package]int{}, importers: map[string]map[string]importers{}}
	r.Settings.CopiesKit = true
	r.Settings.Std = slices.ContainsFunc(graph.Packages, func(p *load.Package) bool { return p.Named && p.Std })
	for i, p := range graph.Packages {
		n := &node{Package: p}
		for _, dep := range p.Deps {
			n.deps = append(n.deps, r.node(dep))
		}
		r.prepare(n)
		n.sound = sync.OnceValue(func() bool {
			return len(n.Errors) == 0 && !slices.ContainsFunc(n.deps, func(dep *node) bool { return !dep.sound() })
		})
		r.nodes, r.index[p] = append(r.nodes, n), i
	}
	return r, nil
}

// prepare makes a node as it is before a run.
func (r *runner) prepare(n *node) {
	n.analysed, n.code, n.report, n.model = make(chan struct{}), nil, nil, nil
	n.fact = sync.OnceValue(func() *finding.Fact { return r.factOf(n) })
}

func (r *runner) node(p *load.Package) *node { return r.nodes[r.index[p]] }

func (r *runner) run() {
	r.makeKeys()
	r.lookUp()
	r.check(r.analyse)
	for _, n := range r.nodes {
		if n.Named && n.report != nil && n.Module == nil && !n.Std {
			n.report, n.Errors = nil, []packages.Error{noModule}
		}
	}
}

// check type-checks the stale packages and what they need, and visits each of the former.
func (r *runner) check(visit func(*node)) {
	var done atomic.Int64
	total := r.importTypes()
	r.graph.Check(load.Order{
		Whole: func(p *load.Package) bool { return r.node(p).stale },
		Visit: func(p *load.Package) { visit(r.node(p)) },
		Done: func(p *load.Package) {
			r.storeTypes(r.node(p))
			if r.Progress != nil {
				r.Progress(int(done.Add(1)), total)
			}
		},
	})
}

// analyse works out the fact of a stale package and, if it is named, its report.
func (r *runner) analyse(n *node) {
	if len(n.Syntax) == 0 {
		close(n.analysed)
		return
	}
	ps := r.newPasses(n, n.Package)
	m := ps.model()
	n.code = ps.code()
	close(n.analysed) // importers need not wait for the rules
	if n.Named {
		n.report = ps.report(m, r.Analyzers)
	}
	if r.Live && n.Named {
		n.model = m
	} else {
		n.Release()
	}
	if n.sound() && !ps.failed() {
		r.store(n)
	}
}

// factOf returns the fact of a package, or nil if it has none.
func (r *runner) factOf(n *node) *finding.Fact {
	if n.stale {
		<-n.analysed
	}
	if n.Std {
		return nil
	}
	imports := map[string]*finding.Fact{}
	for _, dep := range n.deps {
		imports[dep.PkgPath] = dep.fact()
	}
	if n.Own() {
		return finding.OwnFact(n.PkgPath, n.Name, imports, n.code)
	}
	return r.dependency(n, imports).Fact()
}

// dependency returns a package of another module, ready to be read as far as the analysis asks.
func (r *runner) dependency(n *node, imports map[string]*finding.Fact) finding.Dependency {
	source := r.source.Packages[r.index[n.Package]]
	return finding.Dependency{
		Path: n.PkgPath, Name: n.Name, Imports: imports, Settings: &r.Settings,
		Parse: func() []*ast.File { return r.source.Parse(source) },
		Check: func(files []*ast.File) (finding.Syntax, bool) {
			pkg, info := r.source.CheckPart(source, files)
			return finding.Syntax{Fset: r.source.Fset, Pkg: pkg, Files: files, Info: info}, pkg != nil
		},
		Cached: func(part string, compute func() ([]byte, error)) ([]byte, error) {
			key := r.codeKey(n).With(part)
			if data, ok := r.Cache.Get(key); ok {
				return data, nil
			}
			data, err := compute()
			if err == nil {
				r.Cache.Put(key, data)
			}
			return data, err
		},
	}
}
