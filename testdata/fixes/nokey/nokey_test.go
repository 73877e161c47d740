package nokey

import (
	"testing"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestLostRepliesChargeOnce(t *testing.T) {
	for name, pay := range map[string]func(string) error{
		"Post":             Post,
		"Form":             Form,
		"ByValue":          ByValue,
		"AlsoUnbounded":    AlsoUnbounded,
		"Labelled":         Labelled,
		"Goto":             Goto,
		"FirstAbove":       FirstAbove,
		"Callback":         Callback,
		"Closure":          Closure,
		"Iterator":         Iterator,
		"Helper":           Helper,
		"RecursiveClosure": RecursiveClosure,
		"SecondRetry":      SecondRetryOfAHelper,
		"FirstByHelper":    FirstByHelper,
		"Recursive":        Recursive,
		"RequestHandedOn":  RequestHandedOn,
		"Transport":        Transport,
	} {
		server := retrytest.NewServer(retrytest.LoseReply(), retrytest.Status(200))
		if err := pay(server.URL); err != nil || server.Work() != 1 || len(server.Attempts()) != 2 {
			t.Errorf("%s: %d charges in %d attempts, error %v", name, server.Work(), len(server.Attempts()), err)
		}
		server.Close()
	}
}

func TestEachItemHasItsOwnKey(t *testing.T) {
	for name, pay := range map[string]func(string, []string){"EachItem": EachItem, "ClosureForEachItem": ClosureForEachItem, "OneAfterAnother": OneAfterAnother} {
		server := retrytest.Config{PerOperation: true}.Start(retrytest.LoseReply(), retrytest.Status(200))
		if pay(server.URL, []string{"a", "b"}); server.Work() != 2 {
			t.Errorf("%s: %d charges for 2 items", name, server.Work())
		}
		server.Close()
	}
}
