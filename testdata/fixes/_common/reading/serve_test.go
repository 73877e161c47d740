package common

import (
	"testing"
	"testing/synctest"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

// against runs a test on a fake clock, with a server that follows a script.
func against(t *testing.T, name string, script []retrytest.Step, test func(*testing.T, *retrytest.Server)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			server := retrytest.Config{InMemory: true}.Start(script...)
			defer server.Close()
			client.Transport = server.Client().Transport
			test(t, server)
		})
	})
}

func statuses(codes ...int) (script []retrytest.Step) {
	for _, code := range codes {
		script = append(script, retrytest.Status(code))
	}
	return script
}
