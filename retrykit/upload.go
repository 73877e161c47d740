package retrykit

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// smallBody is the size up to which a body in memory goes out in one step, and so
// has no progress to report. Left unwrapped, it shares a packet with the headers.
const smallBody = 16 << 10

// watchUpload has the request's body report its progress.
func (w *watchdog) watchUpload() {
	getBody := w.req.GetBody
	switch source := sourceOf(w.req.Body).(type) {
	case *bytes.Buffer, *bytes.Reader, *strings.Reader:
		if w.req.ContentLength > 0 && w.req.ContentLength <= smallBody {
			return
		}
	case *os.File:
		// A file that can be rewound may be shared with the next attempt.
		if getBody == nil && canFollow(source) {
			w.file = &fileUpload{file: source, limit: w.limit}
			return
		}
	}
	w.req.Body = w.newUpload(w.req.Body)
	if getBody != nil {
		w.req.GetBody = func() (io.ReadCloser, error) {
			body, err := getBody()
			if err != nil || body == http.NoBody {
				return body, err
			}
			return w.newUpload(body), nil
		}
	}
}

// sourceOf looks through an io.NopCloser, as net/http does.
func sourceOf(body io.Reader) io.Reader {
	if v := reflect.ValueOf(body); v.Kind() == reflect.Struct && v.Type().PkgPath() == "io" {
		source, _ := v.Field(0).Interface().(io.Reader)
		return source
	}
	return body
}

// An upload is a request's body on its way out.
type upload struct {
	body     io.ReadCloser
	watchdog *watchdog

	reading        chan struct{} // full during a Read; a wait for a mutex would stop the clock of testing/synctest
	closing        sync.Once
	closed, failed atomic.Bool
}

func (w *watchdog) newUpload(body io.ReadCloser) *upload {
	u := &upload{body: body, watchdog: w, reading: make(chan struct{}, 1)}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.uploads = append(w.uploads, u)
	return u
}

func (u *upload) Read(p []byte) (int, error) {
	u.reading <- struct{}{}
	defer func() { <-u.reading }()
	if u.closed.Load() {
		return 0, http.ErrBodyReadAfterClose
	}
	u.watchdog.set(&u.watchdog.filling, true)
	defer u.watchdog.set(&u.watchdog.filling, false)
	n, err := u.body.Read(p)
	if err != nil && err != io.EOF && !u.closed.Load() {
		u.failed.Store(true)
	}
	return n, err
}

func (u *upload) Close() (err error) {
	u.closed.Store(true)
	u.closing.Do(func() { err = u.body.Close() })
	return err
}

// awaitRead returns when a Read that is under way has.
func (u *upload) awaitRead() {
	u.reading <- struct{}{}
	<-u.reading
}

// A fileUpload follows a file by its offset. A wrapper would keep net/http from
// handing the file to the kernel. A nil fileUpload never moves.
type fileUpload struct {
	file   *os.File
	limit  time.Duration
	offset int64 // -1 once the file is closed
}

// canFollow reports whether sending file moves an offset that can be read meanwhile.
func canFollow(file *os.File) bool {
	info, err := file.Stat()
	return runtime.GOOS == "linux" && err == nil && info.Mode().IsRegular()
}

func (f *fileUpload) moved() bool {
	if f == nil {
		return false
	}
	before := f.offset
	var err error
	if f.offset, err = f.file.Seek(0, io.SeekCurrent); err != nil {
		f.offset = -1
	}
	return f.offset != before
}

// nextLook shortens the time until the watchdog's next check.
func (f *fileUpload) nextLook(left time.Duration) time.Duration {
	if f == nil || f.offset < 0 || left < f.limit/8 {
		return left
	}
	return f.limit / 8
}
