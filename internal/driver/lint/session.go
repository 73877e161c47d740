package lint

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
)

// A Session does one job again and again while its packages are being edited. It keeps
// the package graph in memory, with the types and the code of all that those packages import.
type Session struct {
	job    Job
	runner *runner  // nil until the first run
	kept   snapshot // of the files that the runner has read
}

// NewSession returns a session for a job, which is live whether or not it says so.
func NewSession(job Job) *Session {
	job.Live = true
	return &Session{job: job}
}

// Do is [Do] with another overlay. It gives up with the context's error once that is cancelled.
func (s *Session) Do(ctx context.Context, overlay map[string][]byte) (*Result, error) {
	if s.runner != nil && maps.Equal(s.kept, s.runner.snapshot(overlay)) {
		s.runner.rerun(ctx, overlay)
	} else if err := s.start(overlay); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := &Result{Sources: map[string][]byte{}}
	result.add(s.runner, map[string]string{})
	result.settle()
	return result, nil
}

// start does the job as the command would. It is not cancelled, since the next run needs all that it loads.
func (s *Session) start(overlay map[string][]byte) error {
	s.runner, s.kept, s.job.Overlay = nil, nil, overlay
	r, err := newRunner(s.job)
	if err != nil {
		return err
	}
	// What the go command could not list may be there next time, though none of the user's files has changed.
	if !slices.ContainsFunc(r.nodes, (*node).unlisted) {
		s.kept = r.snapshot(overlay)
	}
	r.run()
	if err := r.graph.CheckStd(); err != nil {
		return err
	}
	s.runner = r
	return nil
}

// Dirs returns the directories of the user's packages on which the last result depends.
func (s *Session) Dirs() []string {
	if s.runner == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.runner.ownDirs()))
}

func (n *node) unlisted() bool {
	return slices.ContainsFunc(n.Errors, func(e packages.Error) bool { return e.Kind == packages.ListError })
}

// rerun analyses the named packages again, with those between them: an external test may import its package through another.
// It stores nothing, since few of the states that a file passes through while it is typed are seen twice.
func (r *runner) rerun(ctx context.Context, overlay map[string][]byte) {
	var renewed []*load.Package
	again := map[*node]bool{}
	for _, n := range r.nodes {
		again[n] = n.Named || slices.ContainsFunc(n.deps, func(dep *node) bool { return again[dep] })
		if again[n] {
			renewed = append(renewed, n.Package)
			r.prepare(n)
			n.stale = true
		}
	}
	r.graph.Renew(renewed, overlay)
	r.graph.Check(load.Order{
		Whole: func(p *load.Package) bool { return again[r.node(p)] },
		Visit: func(p *load.Package) { r.reanalyse(ctx, r.node(p)) },
	})
}

func (r *runner) reanalyse(ctx context.Context, n *node) {
	if len(n.Syntax) == 0 || ctx.Err() != nil {
		close(n.analysed)
		return
	}
	ps := r.newPasses(n, n.Package)
	n.model = ps.model()
	if slices.ContainsFunc(r.nodes, func(importer *node) bool { return slices.Contains(importer.deps, n) }) {
		n.code = ps.code()
	}
	close(n.analysed)
	if n.Named && ctx.Err() == nil {
		n.report = ps.report(n.model, r.Analyzers)
	}
}

// prepare makes a node as it is before a run.
func (r *runner) prepare(n *node) {
	n.analysed, n.code, n.report, n.model = make(chan struct{}), nil, nil, nil
	n.fact = sync.OnceValue(func() *finding.Fact { return r.factOf(n) })
}
