package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

// String gives the verdict on one line, and its evidence below.
func (v verdict) String() string {
	status := "missed"
	switch {
	case v.gone():
		status = "caught, gone"
	case v.caught():
		status = "caught, not gone"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%-16s %s@%s %s\n", status, v.bug.repo, v.bug.before, strings.Join(v.bug.rules, " "))
	list := func(label string, findings []lint.Finding) {
		for _, f := range findings {
			fmt.Fprintf(&text, "\t%s: %s:%d: %s: %s\n", label, f.File, f.Line, f.Rule, f.Message)
		}
	}
	list("before", v.before.hits)
	list("after", v.after.hits)
	if !v.caught() {
		list("elsewhere", v.before.elsewhere)
	}
	for _, failure := range v.before.errors {
		fmt.Fprintf(&text, "\terror before: %s\n", failure)
	}
	for _, failure := range v.after.errors {
		fmt.Fprintf(&text, "\terror after: %s\n", failure)
	}
	return text.String()
}

// totals counts the verdicts by kind of bug. Missing timeouts are easy to find, so they stay out of the main figure.
func totals(verdicts []verdict) string {
	var retries, duplicates, timeouts tally
	for _, v := range verdicts {
		rules := v.bug.rules
		if slices.Contains(rules, "notimeout") {
			timeouts.add(v)
			continue
		}
		retries.add(v)
		if slices.Contains(rules, "nokey") || slices.Contains(rules, "keyinloop") {
			duplicates.add(v)
		}
	}
	return fmt.Sprintf("retry bugs: %v\nof those, duplicate writes: %v\nnotimeout, apart: %v\n", retries, duplicates, timeouts)
}

type tally struct{ bugs, caught, gone int }

func (t *tally) add(v verdict) {
	t.bugs++
	if v.caught() {
		t.caught++
	}
	if v.gone() {
		t.gone++
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%d of %d caught (%.0f%%), %d gone after the repair", t.caught, t.bugs, 100*float64(t.caught)/float64(max(1, t.bugs)), t.gone)
}
