package bodyreuse

import (
	"testing"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestEachAttemptHasTheWholeBody(t *testing.T) {
	for name, upload := range map[string]func(string) error{
		"OneRequest":              OneRequest,
		"OneReader":               OneReader,
		"OneBuffer":               OneBuffer,
		"Interface":               Interface,
		"AlsoUnkeyedAndUnbounded": AlsoUnkeyedAndUnbounded,
		"Callback":                Callback,
	} {
		server := retrytest.NewServer(retrytest.Drop(), retrytest.Drop(), retrytest.Status(200))
		if err := upload(server.URL); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for i, attempt := range server.Attempts() {
			if attempt.Body != "report" {
				t.Errorf("%s: attempt %d sent %q", name, i+1, attempt.Body)
			}
		}
		server.Close()
	}
}
