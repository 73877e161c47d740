package cli_test

import (
	"go/ast"
	"go/token"
	"log"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/cli"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// These tests run the command with rules that misbehave on request, as the real ones must
// not. The test binary serves as the command. Those with real rules are in cmd/retrylint.
const asCommand = "RETRYLINT_TEST_AS_COMMAND"

// cacheDir is shared by the tests, so that the standard library is checked once.
var cacheDir string

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main(os.Args[1:], []*analysis.Analyzer{scripted("notimeout"), scripted("nokey")}))
	}
	dir, err := os.MkdirTemp("", "retrylint")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	cacheDir = dir
	m.Run()
}

func newProject(t *testing.T, archive string) *clitest.Project {
	t.Parallel()
	self, err := os.Executable()
	require.NoError(t, err)
	p := clitest.NewProject(t, self, "-- go.mod --\nmodule shop\n\ngo 1.22\n"+archive)
	p.Env = []string{asCommand + "=1", "RETRYLINT_CACHE=" + cacheDir, "GOMAXPROCS=1"}
	return p
}

// scripted returns a rule that reports calls by their function's name.
func scripted(name string) *analysis.Analyzer {
	doc := "// Package p reports a scripted call.\npackage p"
	return rule.New(name, doc, func(pass *analysis.Pass, _ *finding.Result) (result rule.Result) {
		for _, file := range pass.Files {
			for node := range ast.Preorder(file) {
				if call, ok := node.(*ast.CallExpr); ok {
					if fun, ok := call.Fun.(*ast.Ident); ok {
						result.Findings = append(result.Findings, act(name+" "+fun.Name, pass, file, call)...)
					}
				}
			}
		}
		return result
	})
}

func act(script string, pass *analysis.Pass, file *ast.File, call *ast.CallExpr) []rule.Finding {
	edit := func(pos, end token.Pos, text string) analysis.TextEdit {
		return analysis.TextEdit{Pos: pos, End: end, NewText: []byte(text)}
	}
	rename := func(to string) analysis.TextEdit { return edit(call.Fun.Pos(), call.Fun.End(), to) }
	found := func(edits ...analysis.TextEdit) []rule.Finding {
		f := rule.Finding{Pos: call.Pos(), Message: script}
		if len(edits) > 0 {
			f.Fix = &analysis.SuggestedFix{Message: "mend", TextEdits: edits}
		}
		return []rule.Finding{f}
	}
	switch script {
	case "notimeout bad", "notimeout both", "nokey uncovered":
		return found(rename("good"))
	case "nokey both":
		return found(edit(call.Pos(), call.End(), "good(2)"))
	case "notimeout messy":
		return found(edit(call.Pos(), call.End(), "if true {\ngood( )\n}"))
	case "notimeout covering":
		return found(rename("uncovered"))
	case "notimeout breaking":
		return found(rename("undefined"))
	case "notimeout endless":
		return found(edit(call.Rparen, call.Rparen, "1,"))
	case "notimeout unfixable":
		return found()
	case "notimeout kit":
		helper := settings.Of(pass).Helper
		if helper == "" {
			helper = pass.Module.Path + "/internal/retrykit"
		}
		return found(rename("retrykit.NewKey"), edit(file.Name.End(), file.Name.End(), "\n\nimport "+strconv.Quote(helper)))
	case "notimeout edited": // the user saves the file during the run
		if err := os.WriteFile(pass.Fset.File(call.Pos()).Name(), []byte("package shop // saved\n"), 0o644); err != nil {
			panic(err)
		}
		return found(rename("good"))
	case "notimeout crash":
		panic("a bug")
	}
	return nil
}
