//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/rule"
)

// gopls is gopls with the analyzers, behind an editor.
type gopls struct{}

func (gopls) findings(s *shop) (findings []finding) {
	e := newEditor(s)
	defer e.close()
	for _, name := range s.sources() {
		e.open(name)
		for _, d := range e.ours(name) {
			at := d.Range.Start
			findings = append(findings,
				finding{name, at.Line + 1, at.column(s.Read(name)), d.Source, d.Message, len(e.quickFixes(name, d)) > 0})
		}
	}
	return findings
}

// fix takes the quick fixes one by one, as a person does.
func (gopls) fix(s *shop) {
	e := newEditor(s)
	defer e.close()
	for _, name := range s.sources() {
		e.open(name)
		for range e.ours(name) {
			var actions []codeAction
			for _, d := range e.ours(name) {
				actions = append(actions, e.quickFixes(name, d)...)
			}
			if len(actions) > 0 {
				e.apply(name, actions[0])
			}
		}
	}
}

// ours returns the diagnostics of a file that link to retrylint's manual. The file must compile.
func (e *editor) ours(name string) (ours []diagnostic) {
	for _, d := range e.shown(name) {
		require.NotEqual(e.t, severityError, d.Severity, "%s\n%s", d.Message, e.shop.Read(name))
		if strings.HasPrefix(d.CodeDescription.Href, rule.Docs) {
			ours = append(ours, d)
		}
	}
	return ours
}

func TestQuickFix(t *testing.T) {
	const name = "pay/pay.go"
	isTimeout := func(d diagnostic) bool { return d.Source == "notimeout" }
	s := newShop(t)
	succeed(t, s.Run("init"))
	e := newEditor(s)
	defer e.close()

	e.open(name)
	i := slices.IndexFunc(e.shown(name), isTimeout)
	require.NotEqual(t, -1, i, e.shown(name))
	d := e.shown(name)[i]
	assert.Contains(t, d.Message, "POST /charges can hang")
	assert.Equal(t, rule.Docs+"rules/notimeout.md", d.CodeDescription.Href)

	actions := e.quickFixes(name, d)
	require.Len(t, actions, 1)
	e.apply(name, actions[0])

	assert.NotEmpty(t, e.ours(name), "the file's other findings stay")
	assert.False(t, slices.ContainsFunc(e.shown(name), isTimeout), e.shown(name))
	s.builds()
}

func TestGoplsReportsFaultySettings(t *testing.T) {
	s := newShop(t)
	s.Write(".retrylint.yml", "strikt: true\n")
	e := newEditor(s)
	defer e.close()
	e.open("pay/pay.go")
	shown := e.ours("pay/pay.go")
	require.Len(t, shown, 1)
	assert.Contains(t, shown[0].Message, `line 1: unknown key "strikt"`)
}
