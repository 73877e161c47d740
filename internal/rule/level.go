package rule

import (
	"cmp"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/settings"
)

// usualLevels has the [Rule.Level] of each rule that is defined.
var usualLevels = map[string]level.Level{}

// UsualLevel returns the level of a rule's findings, unless a trial shows that little is at stake.
func UsualLevel(rule string) level.Level { return cmp.Or(usualLevels[rule], level.Warning) }

func (r *Rule) level(f *finding.Fault) level.Level {
	if r.Mild != nil && r.Mild(f) {
		return level.Note
	}
	return r.Level
}

// Report reports a diagnostic at a level, or at the one that the settings give its rule.
func Report(pass *analysis.Pass, d analysis.Diagnostic, at level.Level) {
	deliver(pass, rank(pass, d, at))
}

// rank gives a diagnostic its level. It has no field for one, so that becomes its category.
func rank(pass *analysis.Pass, d analysis.Diagnostic, at level.Level) analysis.Diagnostic {
	at = cmp.Or(settings.Of(pass).Levels[pass.Analyzer.Name], at, level.Warning)
	d.Category = cmp.Or(d.Category, at.String())
	d.URL = cmp.Or(d.URL, pass.Analyzer.URL) // a host would otherwise make an anchor of the category
	return d
}

func deliver(pass *analysis.Pass, d analysis.Diagnostic) {
	if LevelOf(d) >= settings.Of(pass).Least {
		pass.Report(d)
	}
}

// LevelOf returns the level of a diagnostic that a rule has reported.
func LevelOf(d analysis.Diagnostic) level.Level {
	if d.Category == UnusedIgnore {
		return level.Note
	}
	at, _ := level.Parse(d.Category) // Report has spelled it
	return at
}
