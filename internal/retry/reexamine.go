package retry

import (
	"github.com/retrylint/retrylint/internal/settings"
)

// Reexamine surveys some functions of a package that has been examined and then edited, and returns the uses that they give.
// The program supplies the summaries of the first study, so that the cost does not grow with the package.
func Reexamine(prog Program, s *settings.Settings, tests bool, functions []string) []*Use {
	l := newLab(prog, s, tests)
	for _, name := range functions {
		if fn := l.m.Named(name); fn != nil {
			l.models, l.followed = map[uint64][]model{}, map[uint64]bool{} // each function's uses get trials of their own
			l.summaries[name] = &Summary{Func: name}
			l.survey(fn, l.summaries[name], l.openCalls(fn))
			delete(l.summaries, name)
		}
	}
	return l.Uses
}
