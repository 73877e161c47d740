package retrykit

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// maxServerWait is the longest wait that RetryAfter and Cap grant a server.
const maxServerWait = 15 * time.Minute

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

// Cap limits a wait that was computed from a server's reply to 15 minutes.
//
// A negative d that can stand for a moment in the past gives 0. One of more
// than a century comes from an overflow, and gives the full 15 minutes.
func Cap(d time.Duration) time.Duration {
	const (
		century       = 100 * 365 * 24 * time.Hour
		untilZeroTime = math.MinInt64 // time.Until saturates at this
	)
	switch {
	case d > maxServerWait, d < -century && d != untilZeroTime:
		return maxServerWait
	case d < 0:
		return 0
	}
	return d
}

// askedWait returns the uncapped wait in a Retry-After header, or 0 if there is
// none. A number too large for a Duration gives the largest Duration.
func askedWait(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if value == "" {
		return 0
	}
	if strings.Trim(value, "0123456789") == "" {
		seconds, err := strconv.ParseInt(value, 10, 64)
		if err != nil || seconds > int64(math.MaxInt64/time.Second) {
			return math.MaxInt64
		}
		return time.Duration(seconds) * time.Second
	}
	// A date is on the server's clock, which need not agree with ours.
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	if at, err := http.ParseTime(value); err == nil && at.After(now) {
		return at.Sub(now)
	}
	return 0
}
