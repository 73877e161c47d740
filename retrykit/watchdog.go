package retrykit

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

// smallBody is the size up to which a body goes out in one step, and so has no
// progress to report. Left unwrapped, it shares a packet with the headers.
const smallBody = 16 << 10

// A watchdog cancels one HTTP exchange when it stalls. Its clock runs only
// while someone waits on the network, and restarts at each sign of progress.
type watchdog struct {
	req    http.Request // the copy that is sent
	body   watchedBody
	limit  time.Duration
	cancel context.CancelFunc

	mu      sync.Mutex
	timer   *time.Timer
	waiting bool
	stalled bool
}

// watch prepares a copy of req that runs under ctx, and starts the clock.
func (w *watchdog) watch(ctx context.Context, req *http.Request, limit time.Duration) {
	ctx, w.cancel = context.WithCancel(ctx)
	w.req = *req.WithContext(ctx)
	if hasBody(req) && (req.ContentLength <= 0 || req.ContentLength > smallBody) {
		w.watchUpload()
	}
	w.limit, w.waiting = limit, true
	w.timer = time.AfterFunc(limit, w.expire)
}

func (w *watchdog) watchUpload() {
	w.req.Body = &watchedUpload{w.req.Body, w}
	if getBody := w.req.GetBody; getBody != nil {
		w.req.GetBody = func() (io.ReadCloser, error) {
			body, err := getBody()
			if err != nil || body == http.NoBody {
				return body, err
			}
			return &watchedUpload{body, w}, nil
		}
	}
}

// roundTrip sends the copy of req, and goes on watching the response's body.
func (w *watchdog) roundTrip(next http.RoundTripper, req *http.Request) (*http.Response, error) {
	resp, err := next.RoundTrip(&w.req)
	w.setWaiting(false)
	if err != nil {
		w.cancel()
		return nil, w.explain(err)
	}
	if resp == nil {
		w.cancel()
		return nil, Permanent(fmt.Errorf("retrykit: %T returned neither a response nor an error", next))
	}
	if resp.Request == nil || resp.Request == &w.req {
		resp.Request = req // whose context outlives the exchange
	}
	if resp.Body == nil || resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		w.cancel()
		return resp, nil
	}
	w.body = watchedBody{resp.Body, w}
	resp.Body = &w.body
	return resp, nil
}

func (w *watchdog) setWaiting(waiting bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting = waiting
	if waiting {
		w.timer.Reset(w.limit)
	} else {
		w.timer.Stop()
	}
}

func (w *watchdog) progress() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.waiting {
		w.timer.Reset(w.limit)
	}
}

func (w *watchdog) expire() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.waiting {
		w.stalled = true
		w.cancel()
	}
}

// explain replaces the error that the watchdog's own cancellation caused.
func (w *watchdog) explain(err error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stalled {
		return stallError(w.limit)
	}
	return err
}

type watchedUpload struct {
	io.ReadCloser
	watchdog *watchdog
}

func (u *watchedUpload) Read(p []byte) (int, error) {
	u.watchdog.progress() // the transport has sent what it read before
	defer u.watchdog.progress()
	return u.ReadCloser.Read(p)
}

type watchedBody struct {
	body     io.ReadCloser
	watchdog *watchdog
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.watchdog.setWaiting(true)
	n, err := b.body.Read(p)
	b.watchdog.setWaiting(false)
	if err == io.EOF {
		b.watchdog.cancel()
	} else if err != nil {
		err = b.watchdog.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.watchdog.cancel()
	return b.body.Close()
}

// A stallError is a net.Error that tells how long an exchange stood still.
type stallError time.Duration

func (e stallError) Error() string {
	return "retrykit: timeout: no progress for " + time.Duration(e).String()
}

func (stallError) Is(target error) bool { return target == context.DeadlineExceeded }
func (stallError) Timeout() bool        { return true }
func (stallError) Temporary() bool      { return true }
