//go:build e2e

package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/editor/lsp"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/testkit/lsptest"
)

// gopls is a language server behind an editor: retrylint gopls in front of a stock release, or else the gopls that make builds.
type gopls struct{ stock string }

// An editor has files of the shop open.
type editor struct {
	*lsptest.Editor
	shop  *shop
	tasks []string // besides gopls's own, those that end once a change is analysed
}

func (g gopls) start(s *shop) *editor {
	e := &editor{shop: s}
	var server *exec.Cmd
	if g.stock == "" {
		server = s.Command("serve")
		server.Path = goplsPath(s.t)
	} else {
		s.installGopls(g.stock)
		server, e.tasks = s.Command("gopls"), []string{lsptest.UpToDate}
	}
	e.Editor = lsptest.Start(s.t, server)
	e.Initialize()
	e.Finish("diagnosing initial workspace load")
	return e
}

func (e *editor) open(name string) {
	e.Open(name)
	e.Finish(append(e.tasks, "diagnosing opened files")...)
}

// changed waits for the diagnostics of one change.
func (e *editor) changed() { e.Finish(append(e.tasks, "diagnosing changed files")...) }

// ours returns the diagnostics of a file that link to retrylint's manual.
func (e *editor) ours(name string) []lsp.Diagnostic {
	return slices.DeleteFunc(slices.Clone(e.Shown(name)), func(d lsp.Diagnostic) bool {
		return !strings.HasPrefix(d.CodeDescription.Href, rule.Docs)
	})
}

// fixes returns the actions for a diagnostic that -fix would take too.
func (e *editor) fixes(name string, d lsp.Diagnostic) []lsp.CodeAction {
	return slices.DeleteFunc(e.QuickFixes(name, d), func(a lsp.CodeAction) bool { return d.Source == "retrylint" && !a.IsPreferred })
}

func ruleOf(d lsp.Diagnostic) string {
	if d.Source == "retrylint" {
		return d.Code
	}
	return d.Source
}

func (g gopls) findings(s *shop) (findings []finding) {
	e := g.start(s)
	defer e.Quit()
	for _, name := range s.sources() {
		e.open(name)
		for _, d := range e.ours(name) {
			at, text := d.Range.Start, e.Text(name)
			column := lsptest.Offset(text, at) - lsptest.Offset(text, lsp.Position{Line: at.Line}) + 1
			findings = append(findings, finding{name, at.Line + 1, column, ruleOf(d), d.Message, len(e.fixes(name, d)) > 0})
		}
	}
	return findings
}

// fix takes the quick fixes one by one, as a person does.
func (g gopls) fix(s *shop) {
	e := g.start(s)
	defer e.Quit()
	for _, name := range s.sources() {
		e.open(name)
		for range e.ours(name) {
			var actions []lsp.CodeAction
			for _, d := range e.ours(name) {
				actions = append(actions, e.fixes(name, d)...)
			}
			if len(actions) > 0 {
				e.Apply(actions[0])
				e.changed()
			}
		}
		e.SaveAll()
	}
}

func TestQuickFixInRebuiltGopls(t *testing.T) {
	const name = "pay/pay.go"
	isTimeout := func(d lsp.Diagnostic) bool { return d.Source == "notimeout" }
	s := newShop(t)
	s.Write(".retrylint.yml", "unsafe-fixes: true\n")
	succeed(t, s.Run("init"))
	e := gopls{}.start(s)
	defer e.Quit()

	e.open(name)
	i := slices.IndexFunc(e.Shown(name), isTimeout)
	require.NotEqual(t, -1, i, e.Shown(name))
	d := e.Shown(name)[i]
	assert.Contains(t, d.Message, "POST /charges can hang")
	assert.Equal(t, rule.Docs+"rules/notimeout.md", d.CodeDescription.Href)

	actions := e.QuickFixes(name, d)
	require.Len(t, actions, 1)
	e.Apply(actions[0])
	e.changed()

	assert.NotEmpty(t, e.ours(name), "the file's other findings stay")
	assert.False(t, slices.ContainsFunc(e.Shown(name), isTimeout), e.Shown(name))
	e.SaveAll()
	s.builds()
}

func TestRebuiltGoplsReportsFaultySettings(t *testing.T) {
	s := newShop(t)
	s.Write(".retrylint.yml", "strikt: true\n")
	e := gopls{}.start(s)
	defer e.Quit()
	e.open("pay/pay.go")
	shown := e.ours("pay/pay.go")
	require.Len(t, shown, 1)
	assert.Contains(t, shown[0].Message, `line 1: unknown key "strikt"`)
}
