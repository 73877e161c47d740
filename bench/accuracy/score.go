package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

// A group is some rules that are scored together. A rule that a label does not name is false in its function.
type group struct {
	name  string
	rules []string
}

// notimeout counts apart, since its findings are many and easy, and would hide how the others fare.
var groups = []group{
	{"the five retry rules", []string{"nokey", "keyinloop", "fixeddelay", "unboundedloop", "retry4xx"}},
	{"notimeout", []string{"notimeout"}},
	{"the further rules", []string{
		"bodyreuse", "keyreuse", "nestedretry", "retryafter", "ctxsleep", "timebudget", "lostfailure", "bodyleak", "runawaywait",
	}},
}

// labelledGroups returns the groups of which some label names a rule. The early rounds were not labelled for the further rules.
func labelledGroups(projects map[string][]label) []group {
	named := map[string]bool{}
	for _, labels := range projects {
		for _, l := range labels {
			for _, rule := range slices.Concat(l.must, l.may) {
				named[rule] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(g group) bool {
		return !slices.ContainsFunc(g.rules, func(rule string) bool { return named[rule] })
	})
}

// rulesOf returns the rules of some groups.
func rulesOf(groups []group) (rules []string) {
	for _, g := range groups {
		rules = append(rules, g.rules...)
	}
	return rules
}

// spare is how many findings of one retry rule a project may have outside its labelled functions. The labels
// aim to cover every retry, so any more are taken for repeats, and count as false. Sends are only sampled.
const spare = 5

type tally struct{ right, missed, wrong, unlabelled int }

// A score adds up the verdicts, and lists each that is not right.
type score struct {
	log    io.Writer
	byRule map[string]*tally
	groups []group
}

func newScore(log io.Writer, groups []group) *score {
	s := &score{log: log, groups: groups, byRule: map[string]*tally{}}
	for _, rule := range rulesOf(groups) {
		s.byRule[rule] = new(tally)
	}
	return s
}

func (s *score) note(verdict, rule, project, file string, line int, text string) {
	_, _ = fmt.Fprintf(s.log, "%-10s %-13s %s %s:%d %s\n", verdict, rule, project, file, line, text)
}

func (s *score) add(project string, labels []label, found []lint.Finding) {
	within := func(l label, f lint.Finding) bool { return f.File == l.file && l.first <= f.Line && f.Line <= l.last }
	for _, rule := range rulesOf(s.groups) {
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
		t.unlabelled += outside
	}
}

func (s *score) String() string {
	var text strings.Builder
	for _, g := range s.groups {
		var all tally
		for _, rule := range g.rules {
			t := s.byRule[rule]
			all = tally{all.right + t.right, all.missed + t.missed, all.wrong + t.wrong, all.unlabelled + t.unlabelled}
			fmt.Fprintf(&text, "%-13s %4d right %4d missed %4d false\n", rule, t.right, t.missed, t.wrong)
		}
		share := func(others int) string {
			return fmt.Sprintf("%.1f%% (%d/%d)", 100*float64(all.right)/float64(max(1, all.right+others)), all.right, all.right+others)
		}
		fmt.Fprintf(&text, "%s: precision %s, recall %s, %d unlabelled\n\n", g.name, share(all.wrong), share(all.missed), all.unlabelled)
	}
	return text.String()
}
