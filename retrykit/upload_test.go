package retrykit_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
)

// A slowSource gives 1,000 bytes a read. Its second read takes a while.
type slowSource struct {
	*strings.Reader
	reads int
	delay time.Duration
}

func (s *slowSource) Read(p []byte) (int, error) {
	if s.reads++; s.reads == 2 {
		time.Sleep(s.delay)
	}
	return s.Reader.Read(p[:min(len(p), 1000)])
}

// sharedUpload returns a PUT whose attempts all read one slow source.
func sharedUpload(t *testing.T, size int, delay time.Duration) *http.Request {
	source := &slowSource{Reader: strings.NewReader(strings.Repeat("x", size)), delay: delay}
	body := io.NopCloser(struct{ io.Reader }{source})
	req := newRequest(t, http.MethodPut, handlerURL, body)
	req.GetBody = func() (io.ReadCloser, error) {
		_, err := source.Seek(0, io.SeekStart)
		return body, err
	}
	return req
}

// refuseEarly answers its first request while that is still being read, as net/http can.
func refuseEarly() roundTripFunc {
	var requests atomic.Int32
	return func(req *http.Request) (*http.Response, error) {
		if requests.Add(1) == 1 {
			go func() { _, _ = io.Copy(io.Discard, req.Body) }()
			synctest.Wait()
			return &http.Response{StatusCode: http.StatusServiceUnavailable}, nil
		}
		time.Sleep(10 * time.Second)
		n, err := io.Copy(io.Discard, req.Body)
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(strconv.FormatInt(n, 10)))}, err
	}
}

func TestAttemptsDoNotShareABody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		assert.Equal(t, "20000", send(clientOver(refuseEarly()), sharedUpload(t, 20000, 5*time.Second)).body)
	})
}

func TestBodyThatIsNeverLetGoIsNotSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := send(clientOver(refuseEarly()), sharedUpload(t, 20000, time.Hour))
		assert.Equal(t, retrykit.BodySpent, got.why)
		assert.Less(t, got.took, time.Minute)

		got = send(clientOver(refuseEarly()), within(t, time.Second, sharedUpload(t, 20000, time.Hour)))
		assert.Equal(t, retrykit.OutOfTime, got.why)
		time.Sleep(time.Hour)
	})
}

func TestFileIsWatchedWithoutAWrapper(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems get a wrapper")
	}
	name := filepath.Join(t.TempDir(), "upload")
	require.NoError(t, os.WriteFile(name, make([]byte, 10), 0o644))
	file, err := os.Open(name)
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		client := retrykit.Bounded(&http.Client{Transport: roundTripFunc(func(req *http.Request) (*http.Response, error) {
			assert.Same(t, file, req.Body, "net/http needs the file itself for sendfile")
			for range 10 {
				time.Sleep(stallLimit / 2)
				_, _ = io.CopyN(io.Discard, req.Body, 1)
			}
			assert.NoError(t, req.Context().Err())
			assert.NoError(t, req.Body.Close())
			<-req.Context().Done()
			return nil, req.Context().Err()
		})})
		got := send(client, newRequest(t, http.MethodPut, handlerURL, file))
		assertStalled(t, got.err)
		assert.InDelta(t, 6*stallLimit, got.took, float64(stallLimit/8))
	})
}
