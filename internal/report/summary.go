package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// summary ends a screen with the counts, and the commands to run next.
func (s *screen) summary() {
	noun, aside := "finding", ""
	switch others := len(s.All) - len(s.Findings); {
	case others > 0 && s.Since != "":
		noun, aside = "new finding", fmt.Sprintf(" Left out: %s from before.", Count(others, "other"))
	case others > 0:
		noun, aside = "new finding", fmt.Sprintf(" The baseline holds %s.", Count(others, "other"))
	}
	if n := len(s.Unjudged); n > 0 {
		aside += fmt.Sprintf(" Not judged: %s.", Count(n, "retried write"))
	}
	if len(s.Findings) == 0 {
		s.linef("No %ss in %s.%s", noun, Count(len(s.Packages), "package"), aside)
		return
	}

	byLevel, fixable, unsafe := map[level.Level]int{}, 0, 0
	for _, f := range s.Findings {
		byLevel[f.Level]++
		if f.Fixable() {
			fixable++
		} else if f.HasUnsafeFix {
			unsafe++
		}
	}
	if unsafe > 0 {
		aside = fmt.Sprintf(" With -unsafe-fixes, %d more.", unsafe) + aside
	}
	s.linef("%s: %s, %s, %s; %d may be fixable.%s", s.paint(bold, Count(len(s.Findings), noun)),
		Count(byLevel[level.Error], "error"), Count(byLevel[level.Warning], "warning"), Count(byLevel[level.Note], "note"), fixable, aside)
	s.countRules()

	if slices.ContainsFunc(s.Findings, s.folds) {
		s.suggest("See notes:", s.VerboseCommand)
	}
	s.suggest("Learn why:", "retrylint explain "+slices.MinFunc(s.Findings, gravestFirst).Rule)
	if fixable > 0 {
		s.suggest("Fix them:", s.FixCommand)
	}
	if slices.ContainsFunc(s.Findings, lint.Finding.Fails) {
		s.suggest("Defer them:", s.BaselineCommand)
	}
}

// countRules prints how many findings each rule has at each level, the gravest and then the commonest first.
func (s *screen) countRules() {
	type kind struct {
		level level.Level
		rule  string
	}
	counts := map[kind]int{}
	for _, f := range s.Findings {
		counts[kind{f.Level, f.Rule}]++
	}
	order := func(a, b kind) int {
		return cmp.Or(cmp.Compare(b.level, a.level), cmp.Compare(counts[b], counts[a]), cmp.Compare(a.rule, b.rule))
	}
	for _, k := range slices.SortedFunc(maps.Keys(counts), order) {
		s.linef("%6d %s %s", counts[k], s.paint(looks[k.level], fmt.Sprintf("%-7s", k.level)), k.rule)
	}
}

func (s *screen) suggest(purpose, command string) {
	if command != "" {
		s.linef("%-11s %s", purpose, s.paint(bold, printable.Line(command)))
	}
}
