package retrymap

import (
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

func TestPanicCostsOnlyItsFunction(t *testing.T) {
	model := new(finding.Result)
	for _, name := range []string{"shop.Charge", "shop.Refund"} {
		// A loop that no study has made cannot be run.
		model.Uses = append(model.Uses, &retry.Use{Entry: &engine.Code{Func: &ir.Func{Name: name}}, Loop: &retry.Loop{Ops: make([]known.Op, 2)}})
	}
	pkg := lint.Package{Package: &packages.Package{Fset: token.NewFileSet()}, Model: model}

	_, skips := viewsOf([]lint.Package{pkg}, nil, nil)
	require.Len(t, skips, 2)
	assert.Equal(t, "Refund", skips[1].Func)
	assert.True(t, skips[1].Bug)
	assert.Contains(t, skips[1].Reason, "internal error")
}
