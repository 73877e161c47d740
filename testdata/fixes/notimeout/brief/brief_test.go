package brief

import (
	"errors"
	"net/http"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

// hangs returns for how long a call waits for a server that never answers.
func hangs(t *testing.T, call func(url string) error) (took time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		server := retrytest.Config{InMemory: true}.Start(retrytest.Hang())
		defer server.Close()
		http.DefaultTransport = server.Client().Transport
		start := time.Now()
		var failure *url.Error
		if err := call(server.URL); !errors.As(err, &failure) || !failure.Timeout() {
			t.Errorf("%T: %v", err, err)
		}
		took = time.Since(start)
	})
	return took
}

func TestOnlyACallWithNoLimitGetsOne(t *testing.T) {
	if took := hangs(t, func(url string) error { return New(url).Touch() }); took != 30*time.Second {
		t.Errorf("the package's client took %v", took)
	}
	if took := hangs(t, func(url string) error { return With(url, &http.Client{Timeout: time.Hour}).Touch() }); took != time.Hour {
		t.Errorf("a caller's client took %v", took)
	}
	if took := hangs(t, func(url string) error {
		_, err := StatusInAnHour(url)
		return err
	}); took != time.Hour {
		t.Errorf("a caller's deadline took %v", took)
	}
}
