package ctxsleep

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

var retries = map[string]func(context.Context, string) error{
	"Sleep": Sleep, "Receive": Receive, "PerAttempt": PerAttempt, "OnlyUseOfTime": OnlyUseOfTime,
	"NoIdentity": NoIdentity, "OwnErrorAfterSuccess": OwnErrorAfterSuccess,
	"NoErrorResult": withError(NoErrorResult), "WatchesItself": withError(WatchesItself),
}

func withError(succeeds func(context.Context, string) bool) func(context.Context, string) error {
	return func(ctx context.Context, url string) error {
		if succeeds(ctx, url) {
			return nil
		}
		return ctx.Err()
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	for name, call := range retries {
		against(t, name, statuses(500), func(t *testing.T, server *retrytest.Server) {
			ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
			defer cancel()
			start := time.Now()
			if err := call(ctx, server.URL); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) > time.Millisecond {
				t.Errorf("error %v after %v", err, time.Since(start))
			}
		})
	}
}

func TestTheRetryGoesOnOtherwise(t *testing.T) {
	for name, call := range retries {
		against(t, name, statuses(500, 500, 200), func(t *testing.T, server *retrytest.Server) {
			if err := call(context.Background(), server.URL); err != nil || len(server.Attempts()) != 3 {
				t.Errorf("error %v after %d attempts", err, len(server.Attempts()))
			}
		})
	}
}

func TestAFunctionWithNoResultsReturns(t *testing.T) {
	against(t, "NoResults", statuses(500), func(t *testing.T, server *retrytest.Server) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
		defer cancel()
		start := time.Now()
		if NoResults(ctx, server.URL); time.Since(start) != time.Millisecond {
			t.Errorf("returned after %v", time.Since(start))
		}
	})
}

func TestErrorsKeepTheirIdentity(t *testing.T) {
	for name, call := range map[string]func(context.Context, string) error{"OwnCheck": OwnCheck, "OwnError": OwnError} {
		against(t, name, statuses(500), func(t *testing.T, server *retrytest.Server) {
			ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
			defer cancel()
			start := time.Now()
			if err := call(ctx, server.URL); err != ErrBusy || time.Since(start) > time.Millisecond {
				t.Errorf("error %v after %v", err, time.Since(start))
			}
		})
	}
}

func TestACancelledWaitIsWrappedAsAnyFailure(t *testing.T) {
	against(t, "WrappedAfterwards", statuses(500), func(t *testing.T, server *retrytest.Server) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
		defer cancel()
		start := time.Now()
		if err := WrappedAfterwards(ctx, server.URL); !errors.As(err, new(gaveUp)) || time.Since(start) > time.Millisecond {
			t.Errorf("error %v after %v", err, time.Since(start))
		}
	})
}
