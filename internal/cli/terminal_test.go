//go:build unix

package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSummaryNamesTheCommandThatFixes(t *testing.T) {
	p := newProject(t, calls+"-- a.go --\n"+function("a", "bad()", "unfixable()"))
	p.Env = append(p.Env, "NO_COLOR=1")
	shown := p.OnTerminal("-tags", "a b", "./...")
	assert.Contains(t, shown, "2 findings: 0 errors, 2 warnings, 0 notes; 1 may be fixable.\n")
	assert.Contains(t, shown, "Fix them:   retrylint -fix -tags 'a b' ./...\n")
}
