package runawaywait

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// An outage fails each request, and notes when it came.
type outage []time.Time

func (o *outage) RoundTrip(*http.Request) (*http.Response, error) {
	*o = append(*o, time.Now())
	return &http.Response{StatusCode: http.StatusBadGateway, Body: http.NoBody}, nil
}

func TestWaitsStayInBounds(t *testing.T) {
	for name, run := range map[string]func(string) error{
		"lateCeiling": lateCeiling, "noCeiling": noCeiling, "power": power, "doubles": doubles, "countsSeconds": countsSeconds,
		"narrow": narrow,
	} {
		synctest.Test(t, func(t *testing.T) {
			var times outage
			client.Transport = &times
			if err := run("http://example.test"); err == nil || len(times) != 80 {
				t.Fatalf("%s: error %v after %d attempts", name, err, len(times))
			}
			for i := 1; i < len(times); i++ {
				if wait := times[i].Sub(times[i-1]); wait < time.Second || wait > 2*time.Hour {
					t.Errorf("%s: wait %d is %s", name, i, wait)
				}
			}
		})
	}
}
