package report

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/level"
)

// What the Actions runner would otherwise take for part of a command.
var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// shownOfAKind is how many annotations of each kind GitHub shows for one step.
const shownOfAKind = 10

// annotations are GitHub's words for the levels.
var annotations = map[level.Level]string{level.Error: "error", level.Warning: "warning", level.Note: "notice"}

// GitHub returns the workflow commands that make GitHub Actions annotate the findings.
// The log shows such a command without its place, so if some will get no annotation, it ends with a list of all.
func (r Report) GitHub() []byte {
	var out []byte
	root := r.repository()
	count := map[level.Level]int{level.Error: len(r.Problems)}
	for _, p := range r.Problems {
		out = fmt.Appendf(out, "::error title=retrylint::%s\n", escapeData.Replace(Problem(root, p)))
	}
	for _, f := range r.Findings {
		count[f.Level]++
		file, _ := Relative(root, f.Place.File)
		out = fmt.Appendf(out, "::%s file=%s,%s,title=retrylint %s::%s (%[4]s)\n",
			annotations[f.Level], escapeProperty.Replace(filepath.ToSlash(file)), githubRange(f.Place), f.Rule, escapeData.Replace(f.Text()))
	}
	if max(count[level.Error], count[level.Warning], count[level.Note]) > shownOfAKind {
		out = fmt.Appendf(out, "::notice title=retrylint::GitHub shows only %d annotations of a kind; the log of this step lists all %s\n",
			shownOfAKind, Count(len(r.Findings), "finding"))
		for _, f := range r.Findings {
			at := Position(root, token.Position{Filename: f.Place.File, Line: f.Place.Line, Column: f.Place.Column})
			out = fmt.Appendf(out, "%s\n", inert(textLine(at, f)))
		}
	}
	return out
}

// githubRange spells where an annotation stands. GitHub refuses columns on one that spans lines.
func githubRange(place lint.Place) string {
	column := func(p lint.Point) int { return utf8.RuneCountInString(strings.TrimPrefix(p.Prefix(), "\ufeff")) + 1 }
	switch {
	case place.End.Line > place.Line:
		return fmt.Sprintf("line=%d,endLine=%d", place.Line, place.End.Line)
	case place.End.Column > place.Column:
		return fmt.Sprintf("line=%d,col=%d,endColumn=%d", place.Line, column(place.Point), column(place.End))
	}
	return fmt.Sprintf("line=%d,col=%d", place.Line, column(place.Point))
}

// inert keeps the runner from taking a line of the log for a command: :: at its start, or ##[ anywhere.
func inert(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = "./" + line
	}
	return strings.ReplaceAll(line, "##[", `##\[`)
}
