package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

// rules are those that the labels are about. One that a label does not name is false in its function.
var rules = []string{"notimeout", "nokey", "keyinloop", "fixeddelay", "unboundedloop", "retry4xx"}

// spare is how many findings of one retry rule a project may have outside its labelled functions. The labels
// aim to cover every retry, so any more are taken for repeats, and count as false. Sends are only sampled.
const spare = 5

type tally struct{ right, missed, wrong int }

// A score adds up the verdicts, and lists each that is not right.
type score struct {
	log        io.Writer
	byRule     map[string]*tally
	unlabelled int
}

func newScore(log io.Writer) *score {
	s := &score{log: log, byRule: map[string]*tally{}}
	for _, rule := range rules {
		s.byRule[rule] = new(tally)
	}
	return s
}

func (s *score) note(verdict, rule, project, file string, line int, text string) {
	_, _ = fmt.Fprintf(s.log, "%-10s %-13s %s %s:%d %s\n", verdict, rule, project, file, line, text)
}

func (s *score) add(project string, labels []label, found []lint.Finding) {
	within := func(l label, f lint.Finding) bool { return f.File == l.file && l.first <= f.Line && f.Line <= l.last }
	for _, rule := range rules {
		t := s.byRule[rule]
		for _, l := range labels {
			i := slices.IndexFunc(found, func(f lint.Finding) bool { return f.Rule == rule && within(l, f) })
			switch must := slices.Contains(l.must, rule); {
			case must && i >= 0:
				t.right++
			case must:
				t.missed++
				s.note("missed", rule, project, l.file, l.first, l.function)
			case i >= 0 && !slices.Contains(l.may, rule):
				t.wrong++
				s.note("false", rule, project, l.file, found[i].Line, found[i].Message)
			}
		}
		outside := 0
		for _, f := range found {
			if f.Rule == rule && rule != "notimeout" && !slices.ContainsFunc(labels, func(l label) bool { return within(l, f) }) {
				outside++
				s.note("unlabelled", rule, project, f.File, f.Line, f.Message)
			}
		}
		t.wrong += max(0, outside-spare)
		s.unlabelled += outside
	}
}

func (s *score) String() string {
	var text strings.Builder
	var all tally
	for _, rule := range rules {
		t := s.byRule[rule]
		all = tally{all.right + t.right, all.missed + t.missed, all.wrong + t.wrong}
		fmt.Fprintf(&text, "%-13s %4d right %4d missed %4d false\n", rule, t.right, t.missed, t.wrong)
	}
	share := func(others int) string {
		return fmt.Sprintf("%.1f%% (%d/%d)", 100*float64(all.right)/float64(max(1, all.right+others)), all.right, all.right+others)
	}
	fmt.Fprintf(&text, "precision %s, recall %s, %d unlabelled\n", share(all.wrong), share(all.missed), s.unlabelled)
	return text.String()
}
