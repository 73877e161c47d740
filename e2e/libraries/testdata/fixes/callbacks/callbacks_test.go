package callbacks

import (
	"net/http"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/retrylint/retrylint/retrykit/retrytest"

	"example.com/libraries/api"
)

var (
	marked = map[string]func(string) error{
		"constant4": constant4, "noFactor4": noFactor4, "constant5": constant5, "avast": avast, "sethvargo": sethvargo,
	}
	others = map[string]func(string) error{
		"kubernetes": kubernetes, "failsafe": failsafePolicy, "optionsFromHelper": optionsFromHelper, "sharedOptions": sharedOptions,
	}
)

// each runs every function against a server that always gives one status, on a fake clock.
func each(t *testing.T, runs map[string]func(string) error, status int, check func(*testing.T, *retrytest.Server)) {
	for name, run := range runs {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := retrytest.Config{InMemory: true}.Start(retrytest.Status(status))
				defer server.Close()
				api.Client.Transport = server.Client().Transport
				if run(server.URL) == nil {
					t.Error("the failure is hidden")
				}
				check(t, server)
			})
		})
	}
}

func TestOutageEndsAfterJitteredWaits(t *testing.T) {
	for _, runs := range []map[string]func(string) error{marked, others} {
		each(t, runs, http.StatusServiceUnavailable, func(t *testing.T, server *retrytest.Server) {
			if gaps := server.Gaps(); len(gaps) < 4 || len(slices.Compact(gaps[len(gaps)-4:])) == 1 {
				t.Errorf("waits: %v", server.Gaps())
			}
		})
	}
}

func TestNotFoundIsSentOnce(t *testing.T) {
	each(t, marked, http.StatusNotFound, func(t *testing.T, server *retrytest.Server) {
		if n := len(server.Attempts()); n != 1 {
			t.Errorf("%d attempts", n)
		}
	})
}

func TestThrottlingIsStillRetried(t *testing.T) {
	each(t, marked, http.StatusTooManyRequests, func(t *testing.T, server *retrytest.Server) {
		if n := len(server.Attempts()); n < 2 {
			t.Errorf("%d attempts", n)
		}
	})
}
