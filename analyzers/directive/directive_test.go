package directive_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/analyzers/directive"
)

func TestDirectives(t *testing.T) {
	rules := []*analysis.Analyzer{{Name: "nokey"}, {Name: "notimeout"}}
	analysistest.Run(t, analysistest.TestData(), directive.New(rules), "a")
}
