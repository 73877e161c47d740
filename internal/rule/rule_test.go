package rule_test

import (
	"go/ast"
	"go/build"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rule"
)

// nobad finds each call of a function named bad, twice over.
var nobad = rule.New("nobad", "// Package nobad reports bad calls.\n//\n// Details.\npackage nobad\n",
	func(pass *analysis.Pass, _ *finding.Result) (result rule.Result) {
		for _, file := range pass.Files {
			for node := range ast.Preorder(file) {
				if call, ok := node.(*ast.CallExpr); ok {
					if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "bad" {
						edit := analysis.TextEdit{Pos: name.Pos(), End: name.End(), NewText: []byte("good")}
						fix := &analysis.SuggestedFix{Message: "be good", TextEdits: []analysis.TextEdit{edit}}
						f := rule.Finding{Pos: call.Pos(), Message: "bad\ncall", Fix: fix}
						result.Findings = append(result.Findings, f, f)
					}
				}
			}
		}
		return result
	})

func TestDocumentation(t *testing.T) {
	assert.Equal(t, "reports bad calls.\n\nDetails.\n", nobad.Doc)
	assert.Equal(t, "https://github.com/retrylint/retrylint/blob/main/docs/rules/nobad.md", nobad.URL)
}

func TestIgnoreComments(t *testing.T) {
	result := analysistest.Run(t, analysistest.TestData(), nobad, "ignored")[0]
	faults := 0
	for _, d := range result.Action.Diagnostics {
		if d.Category != rule.UnusedIgnore {
			faults++
			assert.Equal(t, `bad\ncall`, d.Message)
			assert.Len(t, d.SuggestedFixes, 1)
		}
	}
	assert.Len(t, result.Action.Result.(rule.Result).Findings, faults)
}

func TestGeneratedFilesAndTestsGetNoFindings(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), nobad, "skipped")
}

func TestCgoFilesGetFindingsWithoutFixes(t *testing.T) {
	if !build.Default.CgoEnabled {
		t.Skip("cgo is off")
	}
	action := analysistest.Run(t, analysistest.TestData(), nobad, "withcgo")[0].Action
	require.Len(t, action.Diagnostics, 1)
	assert.Empty(t, action.Diagnostics[0].SuggestedFixes)
	assert.Equal(t, "c.go", filepath.Base(action.Package.Fset.Position(action.Diagnostics[0].Pos).Filename))
}
