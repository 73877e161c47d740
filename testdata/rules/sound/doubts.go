package sound

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Five seconds are a margin, and the time limit is a minute.
func stopsBeforeTheEnd(ctx context.Context, u string) {
	end := time.Now().Add(time.Minute)
	for time.Until(end) > 5*time.Second && get(ctx, u) != nil && rest(ctx) {
	}
}

func retriesOnlyWithoutABody(ctx context.Context, u string, body io.Reader) {
	for range 3 {
		if _, err := call(ctx, http.MethodPut, u, body); err == nil || body != nil || !rest(ctx) {
			return
		}
	}
}

func keyMadeOnFirstUse(ctx context.Context, u string) {
	key := sync.OnceValue(func() string { return strconv.FormatInt(time.Now().UnixNano(), 36) })
	for range 3 {
		req, _ := http.NewRequestWithContext(ctx, http.MethodPost, u, nil)
		req.Header.Set("Idempotency-Key", key())
		if _, err := client.Do(req); err == nil || !rest(ctx) {
			return
		}
	}
}

type prompter interface {
	Ask(label string) (string, error)
}

func asksUntilTheAnswerIsValid(p prompter, valid func(string) error) (string, error) {
	for {
		answer, err := p.Ask("name")
		if err != nil || valid(answer) == nil {
			return answer, err
		}
	}
}

// RenewURL is a token endpoint, to which a POST changes nothing.
var RenewURL = "https://auth.example.com/oauth/token"

func renews(ctx context.Context) {
	for range 3 {
		if _, err := call(ctx, http.MethodPost, RenewURL, nil); err == nil || !rest(ctx) {
			return
		}
	}
}

// Each turn starts a job, and none waits for its outcome.
func dispatches(ctx context.Context, u string, due <-chan time.Time) {
	for range due {
		go get(ctx, u)
	}
}

// The code names 429 alone, and reads the server's own header for it.
func vendorsHeader(ctx context.Context, u string) {
	for range 3 {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, u, nil)
		resp, err := client.Do(req)
		if err != nil || resp.StatusCode < 500 && resp.StatusCode != http.StatusTooManyRequests {
			return
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests && resp.Header.Get("RateLimit-Reset") == "never" || !rest(ctx) {
			return
		}
	}
}

// The hook may wait before it allows another attempt.
func hookDecides(ctx context.Context, u string, allow func(ctx context.Context, u string, err error) error) {
	for range 3 {
		if err := get(ctx, u); err == nil || allow(ctx, u, err) != nil {
			return
		}
	}
}

type question struct{ valid func() error }

func (q question) untilValid() {
	for q.valid() != nil {
	}
}
