package notimeout

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

func background(u string) (*http.Response, error) {
	req, _ := http.NewRequestWithContext(context.Background(), "GET", u, nil)
	return http.DefaultClient.Do(req) // want "can hang"
}

func todoWithCancel(u string) (*http.Response, error) {
	ctx, cancel := context.WithCancel(context.TODO())
	defer cancel()
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	return http.DefaultClient.Do(req) // want "can hang"
}

func Detached(ctx context.Context, u string) (*http.Response, error) {
	req, _ := http.NewRequestWithContext(context.WithoutCancel(ctx), "DELETE", u, nil)
	return http.DefaultClient.Do(req) // want "can hang"
}

func DeadlineNeverAttached(ctx context.Context, u string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	req, _ := http.NewRequest("GET", u, nil)
	req.WithContext(ctx)
	return http.DefaultClient.Do(req) // want "can hang"
}

func deadline(u string, at time.Time) (*http.Response, error) {
	ctx, cancel := context.WithDeadline(context.Background(), at)
	defer cancel()
	req, _ := http.NewRequest("GET", u, nil)
	return http.DefaultClient.Do(req.WithContext(ctx))
}

func bound(req *http.Request) (*http.Request, func()) {
	ctx, cancel := context.WithTimeoutCause(req.Context(), time.Minute, errors.New("too slow"))
	return req.Clone(ctx), cancel
}

func attachedByHelper(u string) (*http.Response, error) {
	req, _ := http.NewRequest("GET", u, nil)
	req, done := bound(req)
	defer done()
	return http.DefaultClient.Do(req)
}

func timerCancels(u string) (*http.Response, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer time.AfterFunc(time.Minute, cancel).Stop()
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	return http.DefaultClient.Do(req)
}

func watchdogCancels(u string) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	go func() {
		select {
		case <-time.After(time.Minute):
			cancel(errors.New("stalled"))
		case <-ctx.Done():
		}
	}()
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	return http.DefaultClient.Do(req)
}

func CallersContext(ctx context.Context, u string) (*http.Response, error) {
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	return http.DefaultClient.Do(req)
}

func Proxy(w http.ResponseWriter, r *http.Request) {
	out, _ := http.NewRequestWithContext(r.Context(), r.Method, "https://origin.example.com"+r.URL.Path, r.Body)
	if resp, err := http.DefaultClient.Do(out); err == nil {
		io.Copy(w, resp.Body)
	}
}

func CallersRequest(req *http.Request) (*http.Response, error) { return http.DefaultClient.Do(req) }

func load(ctx context.Context, u string) (*http.Response, error) {
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	return http.DefaultClient.Do(req) // want "can hang"
}

func twoCallersOneFinding() {
	load(context.Background(), "https://example.com/a")
	load(context.TODO(), "https://example.com/b")
}
