package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// Escape codes for the look of text.
const bold, faint = "1", "2"

// looks are those of the levels: red, yellow and cyan.
var looks = map[level.Level]string{level.Error: "1;31", level.Warning: "1;33", level.Note: "1;36"}

// A screen is text for a person to read.
type screen struct {
	strings.Builder
	Report
	colour bool
}

// Terminal returns the findings with their source lines, the gravest first, and a summary. Notes are only counted, unless Verbose is set.
func (r Report) Terminal(colour bool) []byte {
	s := &screen{Report: r, colour: colour}
	for _, group := range groups(slices.DeleteFunc(slices.Clone(r.Findings), s.folds)) {
		indent := ""
		if len(group) > 1 {
			indent = "  "
			s.linef("%s", s.paint(bold, fmt.Sprintf("%d findings about %s", len(group), printable.Line(group[0].Cause))))
		}
		for _, f := range group {
			s.finding(indent, f)
		}
		s.linef("")
	}
	s.summary()
	return []byte(s.String())
}

func (s *screen) folds(f lint.Finding) bool { return f.Level == level.Note && !s.Verbose }

// groups gathers the findings about one retry, or one client. The gravest finding leads its group, and the gravest group leads.
func groups(findings []lint.Finding) (all [][]lint.Finding) {
	type cause struct{ pkg, text string } // the text names a file by its base name
	index := map[cause]int{}
	for _, f := range slices.SortedStableFunc(slices.Values(findings), gravestFirst) {
		key := cause{f.Package.ID, f.Cause}
		if i, ok := index[key]; ok && f.Cause != "" {
			all[i] = append(all[i], f)
		} else {
			index[key] = len(all)
			all = append(all, []lint.Finding{f})
		}
	}
	return all
}

func gravestFirst(a, b lint.Finding) int { return cmp.Compare(b.Level, a.Level) }

func (s *screen) finding(indent string, f lint.Finding) {
	look := looks[f.Level]
	s.linef("%s%s: %s: %s %s", indent, s.paint(bold, Position(s.Dir, f.Position)), s.paint(look, f.Level.String()),
		f.Message, s.paint(faint, "("+f.Rule+")"))
	if f.Place.Text != "" {
		s.linef("%s%s %s", indent, s.paint(faint, fmt.Sprintf("%6d |", f.Place.Line)), shown(f.Place.Text))
		s.linef("%s%s %*s%s", indent, s.paint(faint, "       |"), cells(shown(f.Place.Prefix())), "", s.paint(look, underline(f.Place)))
	}
	ops := f.Listed()
	for i, op := range ops {
		if i == listed && !s.Verbose {
			s.linef("%s       and %d more, which -v lists", indent, len(ops)-i)
			break
		}
		s.linef("%s       affects %s at %s", indent, op.Name, s.paint(bold, Position(s.Dir, op.Position)))
	}
}

// listed is how many operations of a finding a screen has room for.
const listed = 10

// underline marks a place, as far as it lies on its first line.
func underline(place lint.Place) string {
	through := place.End.Prefix()
	if place.End.Line > place.Line {
		through = place.Text
	}
	return "^" + strings.Repeat("~", max(cells(shown(through))-cells(shown(place.Prefix()))-1, 0))
}

// shown returns source text without its indentation, fit for a terminal.
func shown(text string) string {
	return printable.Line(strings.ReplaceAll(strings.TrimLeft(text, "\ufeff \t"), "\t", " "))
}

// cells returns the width of text on a terminal.
func cells(text string) (n int) {
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

func (s *screen) linef(format string, args ...any) {
	fmt.Fprintf(&s.Builder, format+"\n", args...)
}

func (s *screen) paint(look, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + look + "m" + text + "\x1b[0m"
}
