package manual_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/known/library"
	"github.com/retrylint/retrylint/internal/report/manual"
)

func read(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	return string(text)
}

func TestReadmeListsEveryRule(t *testing.T) {
	readme := read(t, "../../../README.md")
	for _, a := range analyzers.All() {
		assert.Contains(t, readme, fmt.Sprintf("| [%s](docs/rules/%[1]s.md) | %s |", a.Name, manual.Summary(a)))
	}
}

func TestLibrariesPageListsEveryRow(t *testing.T) {
	page := read(t, "../../../docs/libraries.md")
	for _, row := range library.All() {
		for _, path := range row.Paths {
			assert.Contains(t, page, "`"+path+"`")
		}
	}
}
