package retrykit_test

import (
	"context"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
)

// failing returns an operation that always fails, and whose value counts its calls.
func failing(err error) func(context.Context) (int, error) {
	calls := 0
	return func(context.Context) (int, error) {
		calls++
		return calls, err
	}
}

func TestDoGivesEachAttemptItsOwnContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var contexts []context.Context
		start := time.Now()
		got, err := retrykit.Do(t.Context(), nil, func(ctx context.Context) (string, error) {
			require.NoError(t, ctx.Err())
			if contexts = append(contexts, ctx); len(contexts) == 1 {
				<-ctx.Done()
			}
			return "done", ctx.Err()
		})
		require.NoError(t, err)
		assert.Equal(t, "done", got)
		assert.InDelta(t, 30.25, time.Since(start).Seconds(), 0.25)
		require.Len(t, contexts, 2)
		assert.Error(t, contexts[1].Err())
	})
}

func TestDoReportsTheLastErrorAndTheReason(t *testing.T) {
	for reason, test := range map[retrykit.Reason]struct {
		option retrykit.Option
		err    error
		calls  int
	}{
		retrykit.OutOfAttempts: {retrykit.WithoutBudget(), io.EOF, 4},
		retrykit.NotRetryable:  {retrykit.WithoutBudget(), fmt.Errorf("read: %w", retrykit.Permanent(io.EOF)), 1},
		retrykit.OutOfBudget:   {retrykit.WithBudget(10, 1), io.EOF, 2},
		retrykit.CircuitOpen:   {retrykit.WithBreaker(3, time.Hour), io.EOF, 3},
	} {
		synctest.Test(t, func(t *testing.T) {
			calls, err := retrykit.Do(t.Context(), retrykit.NewPolicy(test.option), failing(test.err))
			assert.Equal(t, test.calls, calls)
			assert.Equal(t, &retrykit.Error{Reason: reason, Attempts: calls, Err: test.err}, err)
			assert.ErrorIs(t, err, io.EOF)
		})
	}
}

func TestDoKeepsTheLastErrorWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	policy := retrykit.NewPolicy(retrykit.WithHook(func(retrykit.Retry) { cancel() }))
	calls, err := retrykit.Do(ctx, policy, failing(io.EOF))
	assert.Equal(t, 1, calls)
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, err, io.EOF)

	calls, err = retrykit.Do(ctx, policy, failing(io.EOF))
	assert.Zero(t, calls)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestDoBeginsNoWaitPastTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := retrykit.Do(ctx, retrykit.NewPolicy(retrykit.WithAttempts(100)), failing(io.EOF))
		assert.NoError(t, ctx.Err())
		assert.Equal(t, retrykit.OutOfTime, retrykit.Why(nil, err))
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorIs(t, err, io.EOF)
	})
}
