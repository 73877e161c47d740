package lint

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
)

// A Session does one job again and again while its packages are being edited. It keeps
// the package graph in memory, with the types and the code of all that those packages import.
type Session struct {
	job    Job
	runner *runner  // nil until the first run
	kept   snapshot // of the files that the runner has read
	last   *Result  // the latest in which the packages compiled
}

// NewSession returns a session for a job, which is live whether or not it says so.
func NewSession(job Job) *Session {
	job.Live = true
	return &Session{job: job}
}

// Do is [Do] with another overlay. Once the context is cancelled it gives up, and the models of its result take no more trials.
func (s *Session) Do(ctx context.Context, overlay map[string][]byte) (*Result, error) {
	if s.keeps(overlay) {
		s.runner.rerun(ctx, overlay, func(*passes) {})
	} else if err := s.start(overlay); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := s.result()
	if len(result.Problems) == 0 {
		s.last = result
	}
	return result, nil
}

// keeps reports whether all that is loaded still holds, but for the declarations of the named packages.
func (s *Session) keeps(overlay map[string][]byte) bool {
	return s.kept != nil && maps.Equal(s.kept, s.runner.snapshot(overlay))
}

func (s *Session) result() *Result {
	result := &Result{Sources: map[string][]byte{}}
	result.add(s.runner, map[string]string{})
	result.settle()
	return result
}

// start does the job as the command would. It is not cancelled, since the next run needs all that it loads.
func (s *Session) start(overlay map[string][]byte) error {
	*s = Session{job: s.job}
	s.job.Overlay = overlay
	r, err := newRunner(s.job)
	if err != nil {
		return err
	}
	kept := r.snapshot(overlay)
	r.run()
	if err := r.graph.CheckStd(); err != nil {
		return err
	}
	s.runner = r
	// What the go command could not list may be there next time, though none of the user's files has changed.
	if !slices.ContainsFunc(r.nodes, (*node).unlisted) {
		s.kept = kept
	}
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
// Before the analyzers run on a package, seed may fill in the results of some.
func (r *runner) rerun(ctx context.Context, overlay map[string][]byte, seed func(*passes)) {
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
	r.Settings.Stop = ctx.Done()
	r.graph.Renew(renewed, overlay)
	r.graph.Check(load.Order{
		Whole: func(p *load.Package) bool { return again[r.node(p)] },
		Visit: func(p *load.Package) { r.reanalyse(ctx, r.node(p), seed) },
	})
}

func (r *runner) reanalyse(ctx context.Context, n *node, seed func(*passes)) {
	if len(n.Syntax) == 0 || ctx.Err() != nil {
		close(n.analysed)
		return
	}
	ps := r.newPasses(n, n.Package)
	seed(ps)
	n.model = ps.model()
	if slices.ContainsFunc(r.nodes, func(importer *node) bool { return slices.Contains(importer.deps, n) }) {
		n.code = ps.code()
	}
	close(n.analysed)
	if n.Named && ctx.Err() == nil {
		n.report = ps.report(n.model, r.Analyzers)
	}
}
