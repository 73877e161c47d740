package libraries

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/worstcase"
)

// TestCounts compares the map's worst cases with the requests that the real libraries make.
func TestCounts(t *testing.T) {
	module := newModule(t)
	result, err := analyse(module, "./counts", nil)
	require.NoError(t, err)
	require.Len(t, result.Packages, 1)
	predicted, estimator := map[string]float64{}, worstcase.NewEstimator(nil)
	for _, u := range result.Packages[0].Model.Uses {
		if u.Loop != nil && len(u.Outer) == 0 {
			for _, r := range u.Loop.Retries() {
				predicted[ir.Last(u.Entry.Name)] = max(predicted[ir.Last(u.Entry.Name)], estimator.Of(u, r, r.Outcomes).Requests)
			}
		}
	}

	outcome := module.Run("run", "-trimpath", "./counts")
	require.Zero(t, outcome.Exit, outcome.Stderr)
	var made map[string]float64
	require.NoError(t, json.Unmarshal([]byte(outcome.Stdout), &made))
	assert.Equal(t, made, predicted)
}
