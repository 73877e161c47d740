package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// readmeBlock returns the README's first block of code in a language.
func readmeBlock(t *testing.T, language string) string {
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	_, rest, found := strings.Cut(strings.ReplaceAll(string(readme), "\r\n", "\n"), "```"+language+"\n")
	require.True(t, found, language)
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// side returns the text on one side of a diff: the lines that start with a space or the mark.
func side(diff string, mark byte) (text string) {
	for line := range strings.Lines(diff) {
		if line[0] == ' ' || line[0] == mark {
			text += line[1:]
		}
	}
	return text
}

func TestReadmeShowsWhatHappensToTheExample(t *testing.T) {
	p := newProject(t, "")
	require.NoError(t, os.CopyFS(p.Path("examples/payments"), os.DirFS("../../examples/payments")))
	charge := func() string { return strings.ReplaceAll(p.Read("examples/payments/charge.go"), "\r\n", "\n") }

	first, _, _ := strings.Cut(readmeBlock(t, "sh"), "#")
	args := strings.Fields(strings.TrimPrefix(first, "go run ./cmd/retrylint"))
	out := p.Run(args...)
	assert.Equal(t, 1, out.Exit)
	assert.Len(t, out.Lines(), 4)
	assert.Contains(t, out.Stdout, readmeBlock(t, "text"))

	diff := readmeBlock(t, "diff")
	assert.Contains(t, charge(), side(diff, '-'))
	require.Zero(t, p.Run(append(args, "-fix", "-unsafe-fixes")...).Exit)
	assert.Contains(t, charge(), side(diff, '+'))
}
