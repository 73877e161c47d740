package fixeddelay

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestJitterNeverShortensAWait(t *testing.T) {
	for name, call := range map[string]func(string) error{
		"Sleep": Sleep, "Timer": Timer, "Ticker": Ticker, "GeneralHelper": GeneralHelper,
		"Classifier": Classifier, "SameClassifier": SameClassifier, "WaitInAnotherFile": WaitInAnotherFile,
	} {
		against(t, name, statuses(500, 500, 500, 200), func(t *testing.T, server *retrytest.Server) {
			err := call(server.URL)
			if gaps := server.Gaps(); err != nil || len(gaps) != 3 || slices.Min(gaps) <= 2*time.Second || slices.Max(gaps) > 3*time.Second {
				t.Errorf("error %v after gaps of %v", err, gaps)
			}
		})
	}
}

func TestJitterStaysWithinAStatedMaximum(t *testing.T) {
	for name, call := range map[string]func(string) error{"CappedByMin": CappedByMin, "CappedAndLogged": CappedAndLogged, "WithinLease": WithinLease} {
		against(t, name, statuses(500, 500, 500, 200), func(t *testing.T, server *retrytest.Server) {
			err := call(server.URL)
			if gaps := server.Gaps(); err != nil || len(gaps) != 3 || slices.Min(gaps) < 3*time.Second || slices.Max(gaps) >= 4*time.Second {
				t.Errorf("error %v after gaps of %v", err, gaps)
			}
		})
	}
}

func TestBackoffComesBetweenAttemptsOnly(t *testing.T) {
	for name, call := range map[string]func(string) error{
		"Counted": Counted, "Uncounted": Uncounted, "FirstAbove": FirstAbove, "EndedByHeader": EndedByHeader, "Goto": Goto, "Recursion": Recursion,
		"Countdown": Countdown, "RangeOverInt": RangeOverInt, "Tallied": Tallied,
	} {
		against(t, name, statuses(500, 500, 500, 200), func(t *testing.T, server *retrytest.Server) {
			err := call(server.URL)
			if gaps := server.Gaps(); err != nil || len(gaps) != 3 || slices.Min(gaps) == 0 {
				t.Errorf("error %v after gaps of %v", err, gaps)
			}
			start := time.Now()
			if err := call(server.URL); err != nil || time.Since(start) > 0 {
				t.Errorf("a success gave %v after %v", err, time.Since(start))
			}
		})
	}
}

func TestBackoffEndsWithTheContext(t *testing.T) {
	against(t, "WithContext", statuses(500), func(t *testing.T, server *retrytest.Server) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Nanosecond)
		defer cancel()
		start := time.Now()
		if _, err := WithContext(ctx, server.URL); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) > time.Nanosecond {
			t.Errorf("error %v after %v", err, time.Since(start))
		}
	})
}

func TestNoBackoffFollowsTheLastAttempt(t *testing.T) {
	for name, call := range map[string]func(string) error{"Counted": Counted, "Countdown": Countdown, "RangeOverInt": RangeOverInt} {
		against(t, name, statuses(500), func(t *testing.T, server *retrytest.Server) {
			start := time.Now()
			err := call(server.URL)
			after := time.Since(start)
			for _, gap := range server.Gaps() {
				after -= gap
			}
			if err == nil || after > 0 {
				t.Errorf("error %v, %v after the last attempt", err, after)
			}
		})
	}
}
