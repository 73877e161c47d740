// Package why explains the verdict on a loop or a call, also where there is no finding.
package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/report/printable"
	"github.com/retrylint/retrylint/internal/retry"
)

// A Line is the one of a package that is asked about.
type Line struct {
	Package string
	File    string // base name
	Line    int
	// Within lists the first lines of the loops and functions around it, innermost first.
	Within []int
}

// maxUses is how many uses of one cycle or send are told. Those that would read alike count once.
const maxUses = 6

// Explain tells what the analyses of some packages have found at a line. The first is the line's own.
func Explain(results []*finding.Result, at Line) string {
	var text strings.Builder
	var told []string
	for _, result := range results {
		for _, u := range usesAt(result, at) {
			e := &explanation{result: result}
			if e.use(u); slices.Contains(told, e.String()) {
				continue
			}
			if told = append(told, e.String()); len(told) <= maxUses {
				fmt.Fprintf(&text, "%s\n%s\n", printable.Line(heading(u)), e)
			}
		}
		for _, g := range gatesAt(result, at) {
			e := &explanation{result: result}
			if e.gate(g); !slices.Contains(told, e.String()) {
				told = append(told, e.String())
				fmt.Fprintln(&text, e)
			}
		}
	}
	for _, w := range results[0].Walks {
		if line := int(w.Head.Line); w.Head.File == at.File && (line == at.Line || len(at.Within) > 0 && line == at.Within[0]) {
			told = append(told, "")
			fmt.Fprintf(&text, "the loop at %s:%d\n  not a retry: each turn takes another element (%s), with no wait between\n\n", printable.Line(at.File), line, printable.Line(w.Pick.String()))
		}
	}
	switch {
	case len(told) == 0:
		return printable.Line(fmt.Sprintf("%s:%d", at.File, at.Line)) +
			" sends no request, and is in no loop that calls anything which may be remote.\nA call of another function is explained where that function sends or loops.\n"
	case len(told) > maxUses:
		fmt.Fprintf(&text, "and %d more call contexts\n\n", len(told)-maxUses)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// usesAt returns the uses that have a site on the line or, failing that, those of the innermost cycle around it.
func usesAt(result *finding.Result, at Line) []*retry.Use {
	on := func(line int) func(*engine.Site) bool {
		return func(s *engine.Site) bool {
			return s.Package() == at.Package && s.Source.File == at.File && int(s.Source.Line) == line
		}
	}
	var uses []*retry.Use
	for _, u := range result.Uses {
		leads := func(op known.Op) bool { return u.Site.Toward(op.Site)[0].Innermost(on(at.Line)) != nil }
		if u.Site.Innermost(on(at.Line)) != nil || u.Loop != nil && slices.ContainsFunc(u.Loop.Ops, leads) {
			uses = append(uses, u)
		}
	}
	for _, f := range result.Faults {
		if f.Use != nil && on(at.Line)(f.At) && !slices.Contains(uses, f.Use) {
			uses = append(uses, f.Use)
		}
	}
	for _, line := range at.Within {
		if slices.ContainsFunc(uses, func(u *retry.Use) bool { return u.Loop != nil }) {
			break
		}
		for _, u := range result.Uses {
			if u.Loop != nil && on(line)(u.Site) {
				uses = append(uses, u)
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b *retry.Use) int { return a.Height() - b.Height() })
	return uses
}

func heading(u *retry.Use) string {
	what := "the loop"
	switch {
	case u.Send != nil:
		what = "the send"
	case u.Loop.Library != nil:
		what = "the retry by " + u.Loop.Library.Name
	case len(u.Loop.Recursions) > 0:
		what = "the function that calls itself"
	}
	_, entry := ir.Split(u.Entry.Name)
	if u.Height() == 0 {
		return fmt.Sprintf("%s at %s, in %s", what, u.Site, entry)
	}
	return fmt.Sprintf("%s at %s, as called from %s (%s)", what, u.Site, entry, u.Site.Path()[0])
}

// An explanation is the text for one use.
type explanation struct {
	strings.Builder
	result *finding.Result
}

func (e *explanation) line(indent int, format string, args ...any) {
	e.WriteString(strings.Repeat("  ", indent) + printable.Line(fmt.Sprintf(format, args...)) + "\n")
}

func (e *explanation) use(u *retry.Use) {
	if u.Send != nil {
		e.line(1, "%s", phrase.Operation(u.Send.Op, u.Send.Request))
		e.rules(u, u.Send.Op)
		return
	}
	if len(u.Loop.Tried()) == 0 {
		e.line(1, "not a retry: it calls nothing remote")
	}
	for _, r := range u.Loop.Tried() {
		e.line(1, "%s (%s)", phrase.Operation(r.Op, r.Request), cmp.Or(r.Op.Site.Innermost((*engine.Site).Own), r.Op.Site))
		switch r.Answer {
		case engine.No:
			e.line(2, "not a retry: %s", r.Verdict)
		case engine.Maybe:
			e.line(2, "not shown to be a retry: %s", r.Verdict)
		default:
			e.line(2, "a retry: %s", r.Reason)
			if r.Whole {
				e.line(2, "the call was made to fail as a whole, so its keys, bodies and statuses are not known")
			}
			e.trials(r)
		}
		if gap := r.Gap(); gap != nil {
			e.line(2, "some code was left out: %s", gap)
		}
		if r.Answer == engine.Yes || r.Request.Key != nil {
			e.rules(u, r.Op)
		}
	}
}

var answers = map[engine.Answer]string{engine.Yes: "fault", engine.No: "sound", engine.Maybe: "unknown"}

// rules gives each rule's answer on one operation.
func (e *explanation) rules(u *retry.Use, op known.Op) {
	for _, d := range finding.Detectors() {
		for _, f := range d.Ask(u) {
			if f.Op.Site.Same(op.Site) {
				e.line(2, "%-14s %-8s %s%s", d.Name, answers[f.Answer], f.Verdict.Verdict, e.fate(f))
			}
		}
	}
}

// fate tells where a fault is reported, or why it is not.
func (e *explanation) fate(f *finding.Fault) string {
	if f.Answer != engine.Yes {
		return ""
	}
	same := func(g *finding.Fault) bool { return g.Rule == f.Rule && g.Use == f.Use && g.Op.Site.Same(f.Op.Site) }
	identity := ""
	if i := slices.IndexFunc(e.result.Repeats, same); i >= 0 {
		identity = e.result.Repeats[i].Identity
	}
	for _, g := range e.result.Faults {
		if same(g) || g.Identity == identity || g.Rule == f.Rule && g.Use.Site.Line() == f.Use.Site.Line() {
			return "; reported at " + g.At.String()
		}
	}
	switch {
	case identity != "" || !f.Use.Site.Home():
		return "; another package answers for it"
	case len(f.Use.Outer) > 0:
		return "; but every caller in sight shows that it is none"
	}
	return ""
}
