package lint

import (
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/settings"
)

// Compile type-checks the packages that the patterns name, in whichever modules they are, and analyses none.
func Compile(cfg load.Config, stored *cache.Cache) (problems []load.Problem, err error) {
	parts, _, err := load.Split(cfg, true, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		r, err := newRunner(Job{Config: part, Settings: settings.Settings{Tests: cfg.Tests}, Cache: stored})
		if err != nil {
			return nil, err
		}
		r.makeKeys()
		for _, n := range r.nodes {
			n.stale = n.Named
		}
		r.check(func(n *node) { n.Release() })
		problems = append(problems, r.graph.Problems()...)
	}
	return problems, nil
}
