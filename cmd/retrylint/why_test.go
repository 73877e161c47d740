package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhyTellsARetryAsTheManualDoes(t *testing.T) {
	manual, err := os.ReadFile("../../docs/command.md")
	require.NoError(t, err)
	_, example, found := strings.Cut(strings.ReplaceAll(string(manual), "\r\n", "\n"), "```text\n")
	require.True(t, found)
	example, _, _ = strings.Cut(example, "```")

	p := newProject(t, shop)
	out := p.Run("why", "pay/charge.go:13:26:")
	assert.Zero(t, out.Exit)
	assert.Empty(t, out.Stderr)
	assert.Contains(t, out.Stdout, example)

	p.Write(".retrylint.yml", "disable: [nokey]\n")
	assert.Contains(t, p.Run("why", "pay/charge.go:12").Stdout, "; not reported, since the rule is off\n")
}

func TestWhyRefusesWhatIsNoLineOfTheCode(t *testing.T) {
	p := newProject(t, module+"-- a.go --\npackage shop\n-- a_test.go --\npackage shop\n")
	for place, cause := range map[string]string{
		"a.go":        "why needs a place",
		"absent.go:1": "absent.go",
		"a.go:2":      "a.go has lines 1 to 1",
		"a_test.go:1": "a test needs -tests",
	} {
		out := p.Run("why", place)
		assert.Equal(t, 2, out.Exit, place)
		assert.Empty(t, out.Stdout, place)
		assert.Contains(t, out.Stderr, cause, place)
	}
}
