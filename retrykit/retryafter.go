package retrykit

import (
	"math"
	"net/http"
	"strings"
	"time"
)

// RetryAfter returns the wait that resp asks for in its Retry-After header, in
// seconds or as a date, up to 15 minutes. It returns fallback if resp is nil,
// or the header is absent, is nonsense or asks for no wait.
func RetryAfter(resp *http.Response, fallback time.Duration) time.Duration {
	if resp == nil {
		return fallback
	}
	if asked := askedWait(resp.Header, time.Now()); asked > 0 {
		return Cap(asked)
	}
	return fallback
}

// askedWait returns the uncapped wait in a Retry-After header, or 0 if there is
// none. A number too large for a Duration gives the largest Duration.
func askedWait(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if strings.Trim(value, "0123456789.") == "" && strings.Count(value, ".") <= 1 {
		wait, err := time.ParseDuration("0" + value + "s")
		if err != nil {
			return math.MaxInt64
		}
		return wait
	}
	// A date is on the server's clock, which need not agree with ours.
	if date, ok := parseDate(header.Get("Date")); ok {
		now = date
	}
	if at, ok := parseDate(value); ok && at.After(now) {
		return at.Sub(now)
	}
	return 0
}

// parseDate reads HTTP's dates, and what servers write in their place.
func parseDate(text string) (time.Time, bool) {
	text = strings.Replace(text, "UTC", "GMT", 1)
	for _, layout := range []string{"Mon, 2 Jan 2006 15:04:05 GMT", "Mon, 2 Jan 2006 15:04:05 -0700", time.RFC3339} {
		if date, err := time.Parse(layout, text); err == nil {
			return date, true
		}
	}
	date, err := http.ParseTime(text)
	return date, err == nil
}
