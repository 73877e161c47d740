package keyinloop

import (
	"errors"
	"testing"

	"example.com/fixes/keyinloop/sdk"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestLostRepliesChargeOnce(t *testing.T) {
	for name, pay := range map[string]func(string) error{
		"Inline":          Inline,
		"Variable":        Variable,
		"Counter":         Counter,
		"FilledBuffer":    FilledBuffer,
		"Renewed":         Renewed,
		"Callback":        Callback,
		"InHelper":        InHelper,
		"CounterInHelper": CounterInHelper,
		"CounterArgument": CounterArgument,
		"FirstAbove":      FirstAbove,
		"Argument":        Argument,
		"SecondRetry":     SecondRetryOfAHelper,
		"Layered":         BeneathARetryingTransport,
		"Recursive":       Recursive,
		"InTransport":     InTransport,
	} {
		server := retrytest.NewServer(retrytest.LoseReply(), retrytest.Status(200))
		if err := pay(server.URL); err != nil || server.Work() != 1 || len(server.Attempts()) != 2 {
			t.Errorf("%s: %d charges in %d attempts, error %v", name, server.Work(), len(server.Attempts()), err)
		}
		server.Close()
	}
}

func TestEachItemHasItsOwnKey(t *testing.T) {
	for name, pay := range map[string]func(string, []string){"EachItem": EachItem} {
		server := retrytest.Config{PerOperation: true}.Start(retrytest.LoseReply(), retrytest.Status(200))
		if pay(server.URL, []string{"a", "b"}); server.Work() != 2 {
			t.Errorf("%s: %d charges for 2 items", name, server.Work())
		}
		server.Close()
	}
}

func TestAnInputKeepsOneTokenForOneOperation(t *testing.T) {
	server := retrytest.NewServer(retrytest.LoseReply(), retrytest.Status(200))
	defer server.Close()
	order := &sdk.Order{Item: "tea"}
	if err := errors.Join(place(server.URL, order), place(server.URL, order)); err != nil {
		t.Fatal(err)
	}
	if sent := server.Attempts(); sent[0].Body != sent[1].Body || sent[1].Body == sent[2].Body {
		t.Errorf("sent %q, %q and, for another order, %q", sent[0].Body, sent[1].Body, sent[2].Body)
	}
}
