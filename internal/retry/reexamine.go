package retry

import (
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/settings"
)

// Reexamine surveys some functions of a package that has been examined and then edited, and returns the uses that they give.
// The program supplies the summaries of the first study, so that the cost does not grow with the package.
func Reexamine(prog Program, s *settings.Settings, tests bool, functions []string) []*Use {
	l := &lab{prog: prog, settings: s, tests: tests, summaries: map[string]*Summary{}, methods: map[string][]string{}}
	l.m, l.world = known.New(prog, s)
	for _, name := range functions {
		if fn := l.m.Named(name); fn != nil {
			l.alike = map[uint64]*Use{} // each function's uses get trials of their own
			l.summaries[name] = &Summary{Func: name}
			l.survey(fn, l.summaries[name])
			delete(l.summaries, name)
		}
	}
	return l.Uses
}
