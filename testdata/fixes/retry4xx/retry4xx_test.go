package retry4xx

import (
	"testing"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func logsIn(url string) error { return LogsIn(url, func() string { return "fresh" }) }

var retries = map[string]func(string) error{
	"LastError": LastError, "Vague": Vague, "InnerCap": InnerCap, "CountedAfterwards": CountedAfterwards, "Switch": Switch,
	"FirstAbove": FirstAbove, "Recursion": Recursion, "Iterator": Iterator, "Spares": Spares, "LogsIn": logsIn,
	"PlainError": PlainError, "Callback": Callback, "NamedCallback": NamedCallback, "TypedError": TypedError, "StatusCode": StatusCode,
	"OwnReply": OwnReply, "Scoped": Scoped, "Marked": Marked, "Flagged": Flagged, "Classified": Classified,
	"NumberAsError": NumberAsError, "FieldSetLater": FieldSetLater, "MadeFromTheCode": MadeFromTheCode, "ChainLost": ChainLost,
	"ImportedError": ImportedError, "ImportedReply": ImportedReply, "Unnamed": Unnamed, "UnnamedInHeader": UnnamedInHeader,
	"ElseIf": ElseIf, "InSelect": InSelect, "Announced": Announced, "LastInSchedule": LastInSchedule, "LastByFlag": LastByFlag,
	"CountsItsErrors": CountsItsErrors, "Authorize": Authorize,
}

func TestAPermanentStatusFailsAtOnce(t *testing.T) {
	for name, call := range retries {
		against(t, name, statuses(422), func(t *testing.T, server *retrytest.Server) {
			if err := call(server.URL); err == nil || len(server.Attempts()) != 1 {
				t.Errorf("error %v after %d attempts", err, len(server.Attempts()))
			}
		})
	}
}

func TestPassingStatusesAreStillRetried(t *testing.T) {
	recovers := func(name string, call func(string) error, codes ...int) {
		against(t, name, statuses(append(codes, 200)...), func(t *testing.T, server *retrytest.Server) {
			if err := call(server.URL); err != nil {
				t.Errorf("after %v: %v", codes, err)
			}
		})
	}
	for name, call := range retries {
		recovers(name, call, 429, 503, 408)
	}
	recovers("awaited", Spares, 404, 420)
	recovers("new credentials", logsIn, 401)
	recovers("another caller", Authorized, 401)
}

func TestABatchGoesOn(t *testing.T) {
	against(t, "Batch", statuses(400, 200), func(t *testing.T, server *retrytest.Server) {
		if failed := Batch([]string{server.URL + "/a", server.URL + "/b"}); len(failed) != 1 || len(server.Attempts()) != 2 {
			t.Errorf("%v failed in %d attempts", failed, len(server.Attempts()))
		}
	})
}

func TestAnErrorKeepsItsType(t *testing.T) {
	against(t, "TypedError", statuses(400), func(t *testing.T, server *retrytest.Server) {
		if _, ok := TypedError(server.URL).(*APIError); !ok {
			t.Error("the error is no *APIError")
		}
	})
}
