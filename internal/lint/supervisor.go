package lint

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/model"
)

// A supervisor adds what the checker lacks: it runs no more passes at once than there are
// processors, which bounds memory; it turns a panic into one package's error; and it tells progress.
type supervisor struct {
	standIns map[*analysis.Analyzer]*analysis.Analyzer
	cpus     chan struct{} // a semaphore
	modelled func()
}

func newSupervisor(roots []*packages.Package, progress func(done, total int)) *supervisor {
	var done atomic.Int64
	total := 0
	for range packages.Postorder(roots) {
		total++
	}
	return &supervisor{
		standIns: map[*analysis.Analyzer]*analysis.Analyzer{},
		cpus:     make(chan struct{}, runtime.GOMAXPROCS(0)),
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
	standIn.Run = func(pass *analysis.Pass) (result any, err error) {
		s.cpus <- struct{}{}
		defer func() {
			<-s.cpus
			if p := recover(); p != nil {
				err = fmt.Errorf("internal error, please report it: %v\n%s", p, debug.Stack())
			}
			if a == model.Analyzer {
				s.modelled()
			}
		}()
		return a.Run(s.passFor(a, *pass))
	}
	s.standIns[a] = &standIn
	return &standIn
}

// passFor turns a stand-in's pass into one for the analyzer itself.
func (s *supervisor) passFor(a *analysis.Analyzer, pass analysis.Pass) *analysis.Pass {
	results := map[*analysis.Analyzer]any{}
	for _, required := range a.Requires {
		results[required] = pass.ResultOf[s.standIns[required]]
	}
	pass.Analyzer, pass.ResultOf = a, results
	return &pass
}
