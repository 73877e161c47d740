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

	// Moving a timer can wake a thread, so progress only moves since, and the
	// timer catches up when it fires.
	mu       sync.Mutex
	timer    *time.Timer
	since    time.Time // the start of the wait, or the last progress in it
	waiting  bool
	filling  bool // the request's body is being read, which is no wait on the network
	answered bool // the response has begun
	lapsed   bool // the timer fired while nobody was waiting
	stalled  bool
}

// watch prepares a copy of req that runs under ctx, and starts the clock.
func (w *watchdog) watch(ctx context.Context, req *http.Request, limit time.Duration) {
	ctx, w.cancel = context.WithCancel(ctx)
	w.req = *req.WithContext(ctx)
	if hasBody(req) && (req.ContentLength <= 0 || req.ContentLength > smallBody) {
		w.watchUpload()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.limit, w.since, w.waiting = limit, time.Now(), true
	w.timer = time.AfterFunc(limit, w.check)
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
		w.release()
		return nil, w.explain(err)
	}
	if resp == nil {
		w.release()
		return nil, Permanent(fmt.Errorf("retrykit: %T returned neither a response nor an error", next))
	}
	if resp.Request == nil || resp.Request == &w.req {
		resp.Request = req // whose context outlives the exchange
	}
	if resp.Body == nil || resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		w.release()
		return resp, nil
	}
	w.set(&w.answered, true)
	w.body = watchedBody{resp.Body, w}
	resp.Body = &w.body
	return resp, nil
}

func (w *watchdog) setWaiting(waiting bool) { w.set(&w.waiting, waiting) }

// set changes one of the states that decide whether the clock runs, and restarts it if it does.
func (w *watchdog) set(state *bool, value bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if *state = value; !w.running() {
		return
	}
	w.since = time.Now()
	if w.lapsed {
		w.lapsed = false
		w.timer.Reset(w.limit)
	}
}

func (w *watchdog) running() bool { return w.waiting && (!w.filling || w.answered) }

func (w *watchdog) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch left := w.limit - time.Since(w.since); {
	case !w.running():
		w.lapsed = true
	case left > 0:
		w.timer.Reset(left)
	default:
		w.stalled = true
		w.cancel()
	}
}

// release ends the exchange and frees what it holds.
func (w *watchdog) release() {
	w.timer.Stop()
	w.cancel()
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
	u.watchdog.set(&u.watchdog.filling, true)
	defer u.watchdog.set(&u.watchdog.filling, false)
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
		b.watchdog.release()
	} else if err != nil {
		err = b.watchdog.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.watchdog.release()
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
