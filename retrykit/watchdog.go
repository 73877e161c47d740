package retrykit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

var errNoResult = errors.New("retrykit: a transport returned neither a response nor an error")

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
	uploads  []*upload
	file     *fileUpload // in place of uploads
}

// watch prepares a copy of req that runs under ctx, and starts the clock.
func (w *watchdog) watch(ctx context.Context, req *http.Request, limit time.Duration) {
	ctx, w.cancel = context.WithCancel(ctx)
	w.req, w.limit = *req.WithContext(ctx), limit
	if hasBody(req) {
		w.watchUpload()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.since, w.waiting = time.Now(), true
	w.timer = time.AfterFunc(w.file.nextLook(limit), w.check)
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
		return nil, fmt.Errorf("%w: %T", errNoResult, next)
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
	if w.file.moved() {
		w.since = time.Now()
	}
	switch left := w.limit - time.Since(w.since); {
	case !w.running():
		w.lapsed = true
	case left > 0:
		w.timer.Reset(w.file.nextLook(left))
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
