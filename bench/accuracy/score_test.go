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
	s := newScore(io.Discard, labelledGroups(map[string][]label{"p": labels}))
	s.add("p", labels, found)
	assert.Contains(t, s.String(), "the five retry rules: precision 33.3% (1/3), recall 50.0% (1/2), 7 unlabelled")
	assert.NotContains(t, s.String(), "further", "no label names one of them")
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
				assert.Subset(t, rulesOf(groups), append(l.must, l.may...), "%s: %s", file, l.function)
			}
		}
	}
}
