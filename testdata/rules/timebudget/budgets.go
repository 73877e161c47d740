package timebudget

import (
	"context"
	"net/http"
	"time"

	"example.com/rules/timebudget/within"
)

func clientOutlastsDeadline(u string) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for i := 0; i < 3 && fetchContext(ctx, u) != nil; i++ { // want "never retried"
		pause()
	}
}

const patience = 4 * time.Second

func SameTimeoutTwice(ctx context.Context, u string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		attempt, done := context.WithTimeout(ctx, patience)
		err := fetchContext(attempt, u) // want "never retried"
		done()
		if err == nil {
			return
		}
		pause()
	}
}

func deadlineByClock(u string) {
	for end := time.Now().Add(8 * time.Second); time.Now().Before(end); pause() {
		if _, err := client.Get(u); err == nil { // want "never retried"
			return
		}
	}
}

func deadlineInAnotherPackage(u string) {
	within.Do(3*time.Second, func(ctx context.Context) error { return fetchContext(ctx, u) }) // want "never retried"
}

func roomInAnotherPackage(u string) {
	within.Do(time.Minute, func(ctx context.Context) error { return fetchContext(ctx, u) })
}

func AttemptsCutShort(ctx context.Context, u string) {
	ctx, cancel := context.WithDeadline(ctx, time.Now().Add(6*time.Second))
	defer cancel()
	try := func() error {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		return fetchContext(ctx, u)
	}
	for i := 0; i < 3 && try() != nil; i++ {
		pause()
	}
}

func UnknownDeadline(u string, total time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), total)
	defer cancel()
	for i := 0; i < 3 && fetchContext(ctx, u) != nil; i++ {
		pause()
	}
}

func singleAttempt(u string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return fetchContext(ctx, u)
}

func noOverallDeadline(u string) {
	for range 3 {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if fetchContext(ctx, u) == nil {
			return
		}
		pause()
	}
}

func headersCutShort(u string) {
	c := &http.Client{Timeout: time.Hour, Transport: &http.Transport{ResponseHeaderTimeout: time.Second}}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	for range 3 {
		if _, err := c.Do(req); err == nil {
			return
		}
		pause()
	}
}
