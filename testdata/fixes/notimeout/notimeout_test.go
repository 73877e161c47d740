package notimeout

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestAHangEndsWithoutARetry(t *testing.T) {
	for name, get := range map[string]func(string) (*http.Response, error){
		"Function":  Function,
		"Shared":    Shared,
		"Literal":   Literal,
		"ByValue":   ByValue,
		"Embedded":  Embedded,
		"Interface": Interface,
		"HandedOn":  HandedOn,
	} {
		synctest.Test(t, func(t *testing.T) {
			server := retrytest.Config{InMemory: true}.Start(retrytest.Hang())
			defer server.Close()
			http.DefaultTransport = server.Client().Transport
			if _, err := get(server.URL); !errors.Is(err, context.DeadlineExceeded) || len(server.Attempts()) != 1 {
				t.Errorf("%s: %v after %d attempts", name, err, len(server.Attempts()))
			}
		})
	}
	if http.DefaultClient.Transport != nil {
		t.Error("the default client has changed")
	}
}
