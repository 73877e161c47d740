package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

func TestScore(t *testing.T) {
	at := func(rule, file string, line int) lint.Finding {
		return lint.Finding{Place: lint.Place{Rule: rule, File: file, Line: line}}
	}
	labels := []label{{file: "a.go", first: 1, last: 9, must: []string{"nokey", "fixeddelay"}, may: []string{"retry4xx"}}}
	found := []lint.Finding{at("nokey", "a.go", 2), at("retry4xx", "a.go", 2), at("notimeout", "a.go", 9)}
	for line := range spare + 2 {
		found = append(found, at("fixeddelay", "b.go", line), at("notimeout", "b.go", line))
	}
	s := newScore(io.Discard)
	s.add("p", labels, found)
	assert.Contains(t, s.String(), "precision 25.0% (1/4), recall 50.0% (1/2), 7 unlabelled")
}

func TestLabelsNameKnownRules(t *testing.T) {
	files, err := filepath.Glob("labels/*.tsv")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		projects, err := readLabels(file)
		require.NoError(t, err)
		for _, labels := range projects {
			for _, l := range labels {
				assert.Subset(t, rules, append(l.must, l.may...), "%s: %s", file, l.function)
			}
		}
	}
}
