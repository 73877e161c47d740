package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// Escape codes for the look of text.
const bold, faint, red, yellow = "1", "2", "1;31", "1;33"

// A screen is text for a person to read.
type screen struct {
	strings.Builder
	Report
	colour bool
}

// Terminal returns the findings with their source lines, the gravest first, and a summary.
func (r Report) Terminal(colour bool) []byte {
	s := &screen{Report: r, colour: colour}
	for _, group := range groups(r.Findings) {
		indent := ""
		if len(group) > 1 {
			indent = "  "
			s.linef("%s", s.paint(bold, fmt.Sprintf("%d findings from one cause: %s", len(group), printable.Line(group[0].Cause))))
		}
		for _, f := range group {
			s.finding(indent, f)
		}
		s.linef("")
	}
	s.summary()
	return []byte(s.String())
}

// groups gathers the findings that have one cause, and puts errors first.
func groups(findings []lint.Finding) [][]lint.Finding {
	type cause struct{ rule, text string }
	index := map[cause]int{}
	var all [][]lint.Finding
	for _, f := range findings {
		if i, ok := index[cause{f.Rule, f.Cause}]; ok && f.Cause != "" {
			all[i] = append(all[i], f)
		} else {
			index[cause{f.Rule, f.Cause}] = len(all)
			all = append(all, []lint.Finding{f})
		}
	}
	slices.SortStableFunc(all, func(a, b []lint.Finding) int { return cmp.Compare(level(a[0]), level(b[0])) })
	return all
}

func (s *screen) finding(indent string, f lint.Finding) {
	look := yellow
	if f.IsError() {
		look = red
	}
	s.linef("%s%s: %s: %s %s", indent, s.paint(bold, Position(s.Dir, f.Position)), s.paint(look, level(f)),
		f.Message, s.paint(faint, "("+f.Rule+")"))
	if f.Place.Text != "" {
		s.linef("%s%s %s", indent, s.paint(faint, fmt.Sprintf("%6d |", f.Place.Line)), shown(f.Place.Text))
		s.linef("%s%s %*s%s", indent, s.paint(faint, "       |"), cells(shown(f.Place.Prefix())), "", s.paint(look, underline(f.Place)))
	}
}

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

func (s *screen) summary() {
	noun, accepted := "finding", ""
	switch others := len(s.All) - len(s.Findings); {
	case others > 0 && s.Since != "":
		noun, accepted = "new finding", fmt.Sprintf(" Left out: %s from before.", Count(others, "other"))
	case others > 0:
		noun, accepted = "new finding", fmt.Sprintf(" The baseline holds %s.", Count(others, "other"))
	}
	if len(s.Findings) == 0 {
		s.linef("No %ss in %s.%s", noun, Count(len(s.Packages), "package"), accepted)
		return
	}
	errors, fixable, byRule := 0, 0, map[string]int{}
	for _, f := range s.Findings {
		byRule[f.Rule]++
		if f.IsError() {
			errors++
		}
		if f.Fixable() {
			fixable++
		}
	}
	s.linef("%s: %s, %s; %d fixable.%s", s.paint(bold, Count(len(s.Findings), noun)),
		Count(errors, "error"), Count(len(s.Findings)-errors, "warning"), fixable, accepted)
	for _, rule := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(byRule))),
		func(a, b string) int { return cmp.Compare(byRule[b], byRule[a]) }) {
		s.linef("%6d %s", byRule[rule], rule)
	}
	s.suggest("Learn why:", "retrylint explain "+groups(s.Findings)[0][0].Rule)
	if fixable > 0 {
		s.suggest("Fix them:", s.FixCommand)
	}
	s.suggest("Defer them:", s.BaselineCommand)
}

func (s *screen) suggest(purpose, command string) {
	if command != "" {
		s.linef("%-11s %s", purpose, s.paint(bold, printable.Line(command)))
	}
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
