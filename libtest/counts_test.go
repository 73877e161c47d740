package libtest

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/ir"
)

// TestCounts compares the map's worst cases with the requests that the real libraries make.
func TestCounts(t *testing.T) {
	module := newModule(t)
	result, err := analyse(module, "./counts", nil)
	require.NoError(t, err)
	require.Len(t, result.Packages, 1)
	predicted := map[string]float64{}
	for _, r := range result.Packages[0].Model.Retries {
		function := ir.Last(r.Site.Path()[0].Func.Name)
		predicted[function] = max(predicted[function], r.Worst.Requests)
	}

	outcome := module.Run("run", "-trimpath", "./counts")
	require.Zero(t, outcome.Exit, outcome.Stderr)
	var made map[string]float64
	require.NoError(t, json.Unmarshal([]byte(outcome.Stdout), &made))
	assert.Equal(t, made, predicted)
}
