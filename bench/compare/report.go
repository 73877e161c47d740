package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

// A report lists the differences in each checkout as they become known, and ends with a table.
type report struct {
	out     io.Writer
	verbose bool
	rows    []row
}

// A row has the figures of one checkout. Each pair is of the old binary and the new one.
type row struct {
	name              string
	gained, lost      int
	findings, partial [2]int
	cpu               [2]float64
}

func (r *report) printf(format string, args ...any) { _, _ = fmt.Fprintf(r.out, format, args...) }

func (r *report) add(name string, was, is *lint.Result) {
	list := func(mark string, findings []lint.Finding) {
		for _, f := range findings {
			r.printf("%-8s %-13s %s/%s:%d: %s\n", mark, f.Rule, name, f.File, f.Line, f.Message)
		}
	}
	note := func(mark string, lines []string) {
		for _, line := range lines {
			r.printf("%-8s %s: %s\n", mark, name, line)
		}
	}

	// Findings that agree in every word pair off first, since one line may have several of one rule.
	whole := func(f lint.Finding) lint.Finding { return f }
	oldOnly, newOnly := subtract(was.Findings, is.Findings, whole), subtract(is.Findings, was.Findings, whole)
	where := func(f lint.Finding) lint.Place { return f.Place }
	lost, gained := subtract(oldOnly, newOnly, where), subtract(newOnly, oldOnly, where)
	list("lost", lost)
	list("gained", gained)

	text := func(s string) string { return s }
	note("error", subtract(is.Errors, was.Errors, text))
	if r.verbose {
		list("reworded", subtract(newOnly, gained, whole))
		note("was cut", subtract(was.Partial, is.Partial, text))
		note("now cut", subtract(is.Partial, was.Partial, text))
	}
	r.rows = append(r.rows, row{
		name: name, gained: len(gained), lost: len(lost),
		findings: [2]int{len(was.Findings), len(is.Findings)},
		partial:  [2]int{len(was.Partial), len(is.Partial)},
		cpu:      [2]float64{was.CPU, is.CPU},
	})
}

// subtract returns what is left of a when each element of b takes away one with the same key.
func subtract[T any, K comparable](a, b []T, key func(T) K) []T {
	count := map[K]int{}
	for _, x := range b {
		count[key(x)]++
	}
	return slices.DeleteFunc(slices.Clone(a), func(x T) bool {
		count[key(x)]--
		return count[key(x)] >= 0
	})
}

func (r *report) printTable() {
	total := row{name: "all"}
	for _, x := range r.rows {
		total.gained += x.gained
		total.lost += x.lost
		for i := range 2 {
			total.findings[i] += x.findings[i]
			total.partial[i] += x.partial[i]
			total.cpu[i] += x.cpu[i]
		}
	}
	r.printf("\n| checkout | findings | gained | lost | judged in part | CPU, s | new / old |\n")
	r.printf("| --- | --: | --: | --: | --: | --: | --: |\n")
	for _, x := range append(r.rows, total) {
		r.printf("| %s | %d → %d | %d | %d | %d → %d | %.1f → %.1f | %.2f |\n", x.name,
			x.findings[0], x.findings[1], x.gained, x.lost, x.partial[0], x.partial[1], x.cpu[0], x.cpu[1], x.cpu[1]/x.cpu[0])
	}
}
