package lint

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// A Write is one that is retried, as one caller makes it.
type Write struct {
	Name     string
	Position token.Position // of the caller's call
	Route    []string       // see [finding.Route]
	Doubts   []finding.Doubt
}

// writes returns the retried writes of a package, with the doubts of the rules that are on.
func (ps *passes) writes(model *finding.Result, scope rule.Scope, rules []*analysis.Analyzer) (writes []Write) {
	isOff := func(d finding.Doubt) bool {
		return !slices.ContainsFunc(rules, func(a *analysis.Analyzer) bool { return a.Name == d.Rule })
	}
	for _, w := range model.Writes() {
		if pos := model.PosOf(w.Site.Path()[0]); scope.Contains(pos) {
			name := phrase.Operation(w.Op, w.Request)
			writes = append(writes, Write{name, ps.pkg.Fset.Position(pos), finding.Route(w.Site), slices.DeleteFunc(w.Doubts, isOff)})
		}
	}
	return writes
}

// unjudged returns the writes with a doubt that no caller settles, by position.
func unjudged(writes []Write) (left []Write) {
	called := map[string]bool{} // the routes that a caller further out knows better
	for _, w := range writes {
		for i := 1; i < len(w.Route); i++ {
			called[strings.Join(w.Route[i:], " ")] = true
		}
	}
	// What is in doubt is told where its name is first known.
	first := map[string]Write{}
	key := func(name string, route []string) string { return name + " " + strings.Join(route, " ") }
	for _, w := range writes {
		first[key(w.Name, w.Route)] = w
	}
	for _, w := range writes {
		if len(w.Doubts) == 0 || called[strings.Join(w.Route, " ")] {
			continue
		}
		for i := range w.Route {
			if inner, ok := first[key(w.Name, w.Route[i:])]; ok {
				w.Position = inner.Position
			}
		}
		left = append(left, w)
	}
	compare := func(a, b Write) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Offset, b.Position.Offset), cmp.Compare(a.Name, b.Name))
	}
	slices.SortStableFunc(left, compare)
	return slices.CompactFunc(left, func(a, b Write) bool { return compare(a, b) == 0 })
}
