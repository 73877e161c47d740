package clients

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

var orders = map[string]func(string) error{"resty": restyOrder, "retryablehttp": retryableOrder}

// serve runs a function against a script, on a fake clock.
func serve(t *testing.T, run func(string) error, script ...retrytest.Step) (server *retrytest.Server, err error) {
	synctest.Test(t, func(*testing.T) {
		server = retrytest.Config{InMemory: true}.Start(script...)
		defer server.Close()
		http.DefaultTransport = server.Client().Transport
		err = run(server.URL)
	})
	return server, err
}

func TestLostReplyOrdersOnce(t *testing.T) {
	for name, order := range orders {
		if server, err := serve(t, order, retrytest.LoseReply(), retrytest.Status(http.StatusOK)); err != nil || server.Work() != 1 {
			t.Errorf("%s: %d orders, error %v", name, server.Work(), err)
		}
	}
}

func TestHangEnds(t *testing.T) {
	for name, order := range orders {
		if _, err := serve(t, order, retrytest.Hang()); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestNotFoundIsSentOnce(t *testing.T) {
	for _, run := range []func(string) error{restyOrder, restyAnyBadStatus, restyNamedCondition} {
		if server, _ := serve(t, run, retrytest.Status(http.StatusNotFound)); len(server.Attempts()) != 1 {
			t.Errorf("%d attempts", len(server.Attempts()))
		}
	}
}

func TestRetryAfterIsObeyedUpToACap(t *testing.T) {
	throttled := retrytest.Status(http.StatusTooManyRequests)
	server, err := serve(t, retryableOrder, throttled.RetryAfter("7"), throttled.RetryAfter("86400"), retrytest.Status(http.StatusOK))
	if gaps := server.Gaps(); err != nil || len(gaps) != 2 || gaps[0] < 7*time.Second || gaps[1] > time.Hour {
		t.Errorf("waits %v, error %v", gaps, err)
	}
}
