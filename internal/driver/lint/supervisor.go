package lint

import (
	"fmt"
	"go/types"
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
)

// A supervisor adds what the checker lacks: it runs no more passes at once than there are
// processors, which bounds memory; it tells progress; and it confines an error or a panic to its
// package, where the checker would give up on every importer too.
type supervisor struct {
	standIns map[*analysis.Analyzer]*analysis.Analyzer
	cpus     chan struct{} // a semaphore
	modelled func()
	sources  map[string][]byte

	mu       sync.Mutex
	failures map[*types.Package]error
}

func newSupervisor(prog *load.Program, progress func(done, total int)) *supervisor {
	var done atomic.Int64
	total := 0
	for range packages.Postorder(prog.Roots) {
		total++
	}
	return &supervisor{
		standIns: map[*analysis.Analyzer]*analysis.Analyzer{},
		failures: map[*types.Package]error{},
		cpus:     make(chan struct{}, runtime.GOMAXPROCS(0)),
		sources:  prog.Sources,
		modelled: func() { progress(int(done.Add(1)), total) },
	}
}

// supervise returns the analyzer that the checker runs in place of a.
func (s *supervisor) supervise(a *analysis.Analyzer) *analysis.Analyzer {
	if standIn, ok := s.standIns[a]; ok {
		return standIn
	}
	standIn := *a
	standIn.Requires = nil
	for _, required := range a.Requires {
		standIn.Requires = append(standIn.Requires, s.supervise(required))
	}
	standIn.Run = func(pass *analysis.Pass) (any, error) {
		s.cpus <- struct{}{}
		defer func() { <-s.cpus }()
		if a.Name == finding.Analyzer.Name {
			defer s.modelled()
		}
		return s.run(a, pass), nil
	}
	s.standIns[a] = &standIn
	return &standIn
}

// run returns the result of a pass or, once its package has failed, an empty one.
func (s *supervisor) run(a *analysis.Analyzer, pass *analysis.Pass) (result any) {
	if a.ResultType != nil {
		result = reflect.Zero(a.ResultType).Interface()
	}
	if s.failure(pass.Pkg) != nil {
		return result
	}
	defer func() {
		if p := recover(); p != nil {
			s.fail(pass.Pkg, fmt.Errorf("%s: internal error, please report it: %v\n%s", a.Name, p, debug.Stack()))
		}
	}()
	found, err := a.Run(s.passFor(a, *pass))
	if err != nil {
		s.fail(pass.Pkg, fmt.Errorf("%s: %w", a.Name, err))
		return result
	}
	return found
}

func (s *supervisor) fail(pkg *types.Package, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[pkg] = err
}

// failure returns why the analysis of a package failed, if it did.
func (s *supervisor) failure(pkg *types.Package) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failures[pkg]
}

// passFor turns a stand-in's pass into one for the analyzer itself.
func (s *supervisor) passFor(a *analysis.Analyzer, pass analysis.Pass) *analysis.Pass {
	results := map[*analysis.Analyzer]any{}
	for _, required := range a.Requires {
		results[required] = pass.ResultOf[s.standIns[required]]
	}
	pass.Analyzer, pass.ResultOf = a, results
	// While fixes are applied in rounds, what was parsed is newer than what is on disk.
	readFile := pass.ReadFile
	pass.ReadFile = func(name string) ([]byte, error) {
		if source, ok := s.sources[name]; ok {
			return source, nil
		}
		return readFile(name)
	}
	return &pass
}
