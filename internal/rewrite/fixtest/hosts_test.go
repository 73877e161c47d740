package fixtest

import (
	"cmp"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

const twoRetries = `
func prices() error {
	for {
		if err := get("/prices"); err == nil {
			return nil
		}
	}
}

func stock() error {
	for {
		if err := get("/stock"); err == nil {
			return nil
		}
	}
}
`

const getter = `
-- go.mod --
module shop

go 1.25
-- get.go --
package shop

import (
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func get(path string) error {
	resp, err := client.Get("https://api.example.com" + path)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
`

// golangci-lint sorts all edits by offset, and drops a copy of an edit only if it comes right after that edit.
func TestNoImportIsAddedTwiceByAHostThatMergesOnlyNeighbours(t *testing.T) {
	for _, imports := range []string{"", "\nimport _ \"os\"\n", "\nimport (\n\t_ \"unsafe\"\n)\n"} {
		source := "package shop\n" + imports + twoRetries
		module := clitest.NewProject(t, "go", getter)
		module.Write("shop.go", source)
		result, err := analyse(module, settings.Settings{OneFile: true, UnsafeFixes: true}, nil)
		require.NoError(t, err)

		var edits []udiff.Edit
		for _, f := range result.Findings {
			if f.Fixable() {
				for _, e := range f.Fix.Edits {
					edits = append(edits, e.Edit)
				}
			}
		}
		slices.SortStableFunc(edits, func(a, b udiff.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
		fixed, err := udiff.Apply(source, slices.Compact(edits))
		require.NoError(t, err)
		_, err = parser.ParseFile(token.NewFileSet(), "", fixed, 0)
		require.NoError(t, err, fixed)
		for _, path := range []string{`retrykit"`, `"time"`} {
			assert.Equal(t, 1, strings.Count(fixed, path), fixed)
		}
		assert.LessOrEqual(t, strings.Count(fixed, `"fmt"`), 1, fixed)
	}
}
