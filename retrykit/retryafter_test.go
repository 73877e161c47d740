package retrykit_test

import (
	"net/http"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/retrykit"
)

const (
	fallback = 3 * time.Millisecond
	ceiling  = 15 * time.Minute
)

// retryAfters holds waits as seen at the start of 2000, as a synctest bubble does.
var retryAfters = map[string]time.Duration{
	"7": 7 * time.Second, " 060 ": time.Minute, "900": ceiling, "1.5": 1500 * time.Millisecond, ".5": time.Second / 2,
	"86400": ceiling, "9999999999": ceiling, "99999999999999999999999": ceiling,

	"Sat, 01 Jan 2000 00:02:00 GMT":    2 * time.Minute,
	"Saturday, 01-Jan-00 00:02:00 GMT": 2 * time.Minute,
	"Sat Jan  1 00:02:00 2000":         2 * time.Minute,
	"Sat, 01 Jan 2000 00:02:00 UTC":    2 * time.Minute,
	"Sat, 1 Jan 2000 01:02:00 +0100":   2 * time.Minute,
	"2000-01-01T00:02:00Z":             2 * time.Minute,
	"Fri, 31 Dec 9999 23:59:59 GMT":    ceiling,
	"Fri, 31 Dec 1999 23:59:59 GMT":    fallback,

	"": fallback, "0": fallback, "-1": fallback, "+7": fallback, "1.2.3": fallback, ".": fallback, "7s": fallback, "1 2": fallback,
}

func asking(value, date string) *http.Response {
	return &http.Response{Header: http.Header{"Retry-After": {value}, "Date": {date}}}
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for value, want := range retryAfters {
			assert.Equal(t, want, retrykit.RetryAfter(asking(value, ""), fallback), value)
		}
		assert.Equal(t, fallback, retrykit.RetryAfter(nil, fallback))
		assert.Equal(t, time.Hour, retrykit.RetryAfter(new(http.Response), time.Hour))
	})
}

func TestRetryAfterUsesTheServersClock(t *testing.T) {
	resp := asking("Sun, 06 Nov 1994 08:49:37 GMT", "Sun, 06 Nov 1994 08:49:30 GMT")
	assert.Equal(t, 7*time.Second, retrykit.RetryAfter(resp, fallback))
}

func FuzzRetryAfter(f *testing.F) {
	for value := range retryAfters {
		f.Add(value, "Sat, 01 Jan 2000 00:00:00 GMT")
	}
	f.Fuzz(func(t *testing.T, value, date string) {
		got := retrykit.RetryAfter(asking(value, date), fallback)
		if got <= 0 || got > ceiling {
			t.Fatalf("waits %v", got)
		}
		if seconds, err := strconv.ParseUint(value, 10, 64); err == nil && seconds > 0 {
			assert.Equal(t, time.Duration(min(seconds, 900))*time.Second, got)
		}
	})
}

func TestCap(t *testing.T) {
	huge := time.Duration(9999999999)
	for d, want := range map[time.Duration]time.Duration{
		0: 0, time.Minute: time.Minute, 10 * time.Minute: 10 * time.Minute, 24 * time.Hour: ceiling,
		huge * time.Second: ceiling,
		-time.Second:       0, time.Until(time.Unix(0, 0)): 0, time.Until(time.Time{}): 0,
	} {
		assert.Equal(t, want, retrykit.Cap(d), d)
	}
}
