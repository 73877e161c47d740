package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScore(t *testing.T) {
	labels := []label{{file: "a.go", first: 1, last: 9, must: []string{"nokey", "fixeddelay"}, may: []string{"retry4xx"}}}
	found := []finding{{rule: "nokey", file: "a.go", line: 2}, {rule: "retry4xx", file: "a.go", line: 2}, {rule: "notimeout", file: "a.go", line: 9}}
	for line := range spare + 2 {
		found = append(found, finding{rule: "fixeddelay", file: "b.go", line: line}, finding{rule: "notimeout", file: "b.go", line: line})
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
