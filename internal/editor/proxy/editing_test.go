package proxy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/baseline"
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/editor/analyst"
	"github.com/retrylint/retrylint/internal/editor/lsp"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
	"github.com/retrylint/retrylint/internal/testkit/lsptest"
)

const (
	pay  = "pay/pay.go"
	shop = `-- go.mod --
module example.com/shop

go 1.25.0
-- web/web.go --
package web

import (
	"net/http"
	"time"
)

func Client() *http.Client { return &http.Client{Timeout: time.Minute} }
-- pay/pay.go --
package pay

import (
	"time"

	"example.com/shop/web"
)

func Balance() error {
	for attempt := 1; ; attempt++ {
		resp, err := web.Client().Get("https://pay.example.com/balance")
		if err == nil {
			return resp.Body.Close()
		}
		if attempt == 3 {
			return err
		}
		/* é😀 */ time.Sleep(time.Second)
	}
}
`
)

// stored spares all but the first test the loading of net/http.
var stored *cache.Cache

func TestMain(m *testing.M) {
	if dir, err := os.MkdirTemp("", "proxy"); err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		stored = cache.OpenDir(dir)
	}
	m.Run()
}

// A desk is an editor on a project, with the real analysis behind it.
type desk struct {
	*lsptest.Editor
	t       *testing.T
	project *clitest.Project
}

func newDesk(t *testing.T) desk {
	project := clitest.NewProject(t, "go", shop)
	return desk{start(t, project.Dir, analyst.New(analyzers.All(), stored).Analyse), t, project}
}

// rules waits for the analysis, and returns the rules that a file's diagnostics name.
func (d desk) rules(name string) (rules []string) {
	d.Finish(lsptest.UpToDate)
	for _, shown := range d.Shown(name) {
		rules = append(rules, shown.Code)
	}
	return rules
}

// actions opens pay.go, and returns the fix and the ignore action of its one finding.
func (d desk) actions() (fix, ignore lsp.CodeAction) {
	d.Open(pay)
	require.Equal(d.t, []string{"fixeddelay"}, d.rules(pay))
	actions := d.QuickFixes(pay, d.Shown(pay)[0])
	require.Len(d.t, actions, 2)
	return actions[0], actions[1]
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, saved := range map[string]func(string) string{
		"plain": func(text string) string { return text },
		"CRLF":  func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.project.Write(pay, saved(d.project.Read(pay)))
			fix, _ := d.actions()
			assert.Equal(t, lsp.Information, d.Shown(pay)[0].Severity)
			assert.True(t, d.Find(pay, "time.Sleep(time.Second)").Contains(d.Shown(pay)[0].Range.Start))
			assert.Equal(t, d.Find(pay, "time.Sleep(time.Second)").End, d.Shown(pay)[0].Range.End)
			assert.True(t, fix.IsPreferred)
			assert.JSONEq(t, string(lsptest.Encode(t, fix)), string(d.Call("codeAction/resolve", lsptest.Encode(t, fix))))

			d.Apply(fix)
			d.Await(func() bool { return len(d.Shown(pay)) == 0 })
			assert.Equal(t, strings.TrimPrefix(saved(strings.ReplaceAll(d.Text(pay), "\r", "")), "\uFEFF"), d.Text(pay), "the line ends stay")
			assert.Contains(t, d.Text(pay), `"example.com/shop/internal/retrykit"`)
			d.SaveAll()
			assert.Zero(t, d.project.Run("vet", "./..."))
		})
	}
}

func TestASecondFixBeforeTheHelperIsSaved(t *testing.T) {
	const helper = "internal/retrykit/jitter.go"
	d := newDesk(t)
	d.project.Write("pay/refund.go", strings.ReplaceAll(d.project.Read(pay), "Balance", "Refund"))
	fix, _ := d.actions()
	d.Apply(fix)
	d.Open(helper)
	d.project.Write(helper, "") // as Neovim leaves it
	d.Open("pay/refund.go")

	var actions []lsp.CodeAction
	for len(actions) < 2 {
		if len(d.rules("pay/refund.go")) > 0 {
			actions = d.QuickFixes("pay/refund.go", d.Shown("pay/refund.go")[0])
		}
	}
	assert.Len(t, actions[0].Edit.DocumentChanges, 1)
}

func TestAFixKeepsADefaultClientThatAnImporterSetsUp(t *testing.T) {
	for setup, replaced := range map[string]bool{"_ = http.DefaultClient": true, "http.DefaultClient.Transport = nil": false} {
		d := newDesk(t)
		d.project.Write("main.go", "package main\nimport \"net/http\"\nfunc main() { "+setup+" }")
		d.project.Write(pay, "package pay\nimport \"net/http\"\nfunc Ping() { http.Get(\"https://pay.example.com\") }")
		d.Open(pay)
		require.Equal(t, []string{"notimeout"}, d.rules(pay))
		actions := string(lsptest.Encode(t, d.QuickFixes(pay, d.Shown(pay)[0])))
		assert.Equal(t, replaced, strings.Contains(actions, "http.Client{"), "%s: %s", setup, actions)
	}
}

func TestIgnoreAction(t *testing.T) {
	d := newDesk(t)
	d.project.Replace(pay, "/* é😀 */", "_ = `a\nb`;")
	_, ignore := d.actions()
	d.Apply(ignore)
	assert.Contains(t, d.Text(pay), "\t\t//retrylint:ignore fixeddelay TODO: say why this is safe\n\t\t_ = `a\nb`;", "the string stays whole")

	d = newDesk(t)
	_, ignore = d.actions()
	d.Apply(ignore)
	assert.Empty(t, d.rules(pay))
}

func TestHoverExplainsAFinding(t *testing.T) {
	d := newDesk(t)
	d.actions()
	assert.Regexp(t, `(?s)retrylint why.*a retry: .*fixeddelay +fault`, d.Hover(pay, "time.Second"))
	assert.Empty(t, d.Hover(pay, "Balance"))
}

func TestUnsavedEdits(t *testing.T) {
	const web = "web/web.go"
	d := newDesk(t)
	d.actions()

	d.Replace(pay, "attempt == 3", "attempt ==")
	assert.Empty(t, d.rules(pay), "gopls reports what does not compile")
	d.Replace(pay, "attempt ==", "false")
	assert.ElementsMatch(t, []string{"fixeddelay", "unboundedloop"}, d.rules(pay))
	d.Replace(pay, "false", "attempt == 3")
	d.Finish(lsptest.UpToDate)

	d.Replace(pay, `"time"`, `"math/rand/v2"; "time"`)
	d.Finish(lsptest.UpToDate)
	d.Replace(pay, "(time.Second)", "(rand.N(time.Second))")
	assert.Empty(t, d.rules(pay), "with a new import")

	d.Open(web)
	d.Finish(lsptest.UpToDate)
	d.Replace(web, "time.Minute", "0 * time.Minute")
	assert.Equal(t, []string{"notimeout"}, d.rules(pay), "by an edit to an import")
	d.Close(web)
	assert.Empty(t, d.rules(pay), "once that edit is discarded")
	assert.Empty(t, d.Alerts)
}

func TestSettingsAndBaselineAreFollowed(t *testing.T) {
	d := newDesk(t)
	d.actions()
	// A file is written aside and moved, so that the proxy never sees half of it.
	configure := func(text string) {
		d.project.Write("draft", text)
		require.NoError(t, os.Rename(d.project.Path("draft"), d.project.Path(".retrylint.yml")))
	}

	configure("levels: {fixeddelay: error}")
	require.Len(t, d.rules(pay), 1)
	assert.Equal(t, lsp.Error, d.Shown(pay)[0].Severity)

	configure("strikt: true")
	assert.Empty(t, d.rules(pay))
	d.Replace(pay, "3", "4")
	d.Finish(lsptest.UpToDate)
	require.Len(t, d.Alerts, 1)
	assert.Contains(t, d.Alerts[0], `unknown key "strikt"`)

	file := filepath.Join(d.project.Dir, "accepted.json")
	result, err := lint.Do(lint.Job{Config: load.Config{Dir: d.project.Dir, Patterns: []string{"./..."}}, Analyzers: analyzers.All(), Cache: stored})
	require.NoError(t, err)
	require.NoError(t, baseline.Baseline{}.Write(file))
	configure("baseline: accepted.json")
	assert.Len(t, d.rules(pay), 1)
	require.NoError(t, baseline.Of(result).Write(file))
	assert.Empty(t, d.rules(pay))
}

func TestTestsGetFindingsOnRequest(t *testing.T) {
	const name = "pay/pay_test.go"
	d := newDesk(t)
	d.project.Write(".retrylint.yml", "tests: true")
	d.project.Write("pay/inside_test.go", "package pay")
	d.project.Write(name, "package pay_test\nimport (\"net/http\"; \"example.com/shop/pay\")\nvar _ = http.Get\nfunc probe() { pay.Balance() }")
	d.Open(name)
	assert.Empty(t, d.rules(name))
	d.Replace(name, "pay.Balance()", `pay.Balance(); http.Get("https://pay.example.com")`)
	assert.Equal(t, []string{"notimeout"}, d.rules(name))
	assert.Empty(t, d.Alerts)
}

func TestLibrariesGetNoFindings(t *testing.T) {
	d := newDesk(t)
	text := strings.NewReplacer("web.Client()", "http", "example.com/shop/web", "net/http").Replace(d.project.Read(pay))
	d.project.Write("mod/lib@v1.0.0/go.mod", "module lib")
	for _, name := range []string{"vendor/lib/pay.go", "mod/lib@v1.0.0/pay.go", "pay/testdata/pay.go"} {
		d.project.Write(name, text)
		d.Open(name)
		assert.Empty(t, d.rules(name), name)
	}
	assert.Empty(t, d.Alerts)
}
