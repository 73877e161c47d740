package retrykit_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
)

// assertSpans checks that the draws stay in [low, high], and come near both ends.
func assertSpans(t *testing.T, low, high time.Duration, draw func() time.Duration) {
	t.Helper()
	draws := make([]time.Duration, 1000)
	for i := range draws {
		draws[i] = draw()
	}
	least, most, near := slices.Min(draws), slices.Max(draws), (high-low)/10
	assert.True(t, low <= least && least <= low+near, "least of [%v, %v] is %v", low, high, least)
	assert.True(t, high-near <= most && most <= high, "most of [%v, %v] is %v", low, high, most)
}

func TestBackoffIsFullJitter(t *testing.T) {
	for attempt, high := range map[int]time.Duration{
		-1: 500 * time.Millisecond, 0: 500 * time.Millisecond, 1: time.Second, 5: 16 * time.Second,
		6: 30 * time.Second, 40: 30 * time.Second, 64: 30 * time.Second, math.MaxInt: 30 * time.Second,
	} {
		assertSpans(t, 0, high, func() time.Duration { return retrykit.Backoff(attempt) })
	}
}

func TestJitterNeverShortens(t *testing.T) {
	for d, high := range map[time.Duration]time.Duration{
		-time.Second: -time.Second, 0: 0, 1: 1, 2 * time.Second: 3 * time.Second,
		math.MaxInt64 - time.Hour: math.MaxInt64, math.MaxInt64: math.MaxInt64,
	} {
		assertSpans(t, d, high, func() time.Duration { return retrykit.Jitter(d) })
	}
}

func TestSleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start := time.Now()
		require.NoError(t, retrykit.Sleep(ctx, time.Second))
		assert.Equal(t, time.Second, time.Since(start))
		assert.Equal(t, context.DeadlineExceeded, retrykit.Sleep(ctx, time.Hour))
		assert.Equal(t, time.Minute, time.Since(start))
		assert.Equal(t, context.DeadlineExceeded, retrykit.Sleep(ctx, 0))
	})
}
