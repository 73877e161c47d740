package lostfailure

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestStopsWithAnErrorOnAHopelessStatus(t *testing.T) {
	against(t, "404", statuses(404), func(t *testing.T, server *retrytest.Server) {
		if everythingWrong(server.URL) == nil {
			t.Error("no error")
		}
	})
}

func TestReportsFailureAlone(t *testing.T) {
	for name, run := range map[string]func(string) error{
		"shadowed": shadowed, "nilAfterTheLoop": nilAfterTheLoop, "statusSetsNoError": statusSetsNoError,
		"throttlingIsForgotten": throttlingIsForgotten, "everythingWrong": everythingWrong, "outOfTime": outOfTime,
		"shadowedWithAResponse": shadowedWithAResponse,
	} {
		against(t, name+" fails", statuses(slices.Repeat([]int{500}, 4000)...), func(t *testing.T, server *retrytest.Server) {
			if run(server.URL) == nil {
				t.Error("no error")
			}
		})
		against(t, name+" recovers", statuses(500, 500, 200), func(t *testing.T, server *retrytest.Server) {
			if err := run(server.URL); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestReportsTheLastFailure(t *testing.T) {
	against(t, "502 last", statuses(500, 500, 502), func(t *testing.T, server *retrytest.Server) {
		if err := keepsNetworkErrors(server.URL); err == nil || !strings.Contains(err.Error(), "502") {
			t.Errorf("got %v, want the 502", err)
		}
	})
}
