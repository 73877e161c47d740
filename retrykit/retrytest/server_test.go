package retrytest_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

type result struct {
	status             int
	body               string
	replay, retryAfter string
	err                error
}

// post sends one request, which net/http cannot replay by itself.
func post(ctx context.Context, s *retrytest.Server, key, body string) result {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/pay?v=1", io.NopCloser(strings.NewReader(body)))
	if err != nil {
		return result{err: err}
	}
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	resp, err := s.Client().Do(req)
	if err != nil {
		return result{err: err}
	}
	got, err := io.ReadAll(resp.Body)
	return result{
		resp.StatusCode, strings.TrimSpace(string(got)),
		resp.Header.Get("Idempotency-Replay"), resp.Header.Get("Retry-After"), errors.Join(err, resp.Body.Close()),
	}
}

// eachProtocol runs test on a fake clock, over HTTP/1 and over HTTP/2.
func eachProtocol(t *testing.T, config retrytest.Config, script []retrytest.Step, test func(*testing.T, *retrytest.Server)) {
	for proto, http2 := range map[string]bool{"HTTP/1.1": false, "HTTP/2.0": true} {
		t.Run(proto, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				config.InMemory, config.HTTP2 = true, http2
				s := config.Start(script...)
				defer s.Close()
				test(t, s)
				assert.Equal(t, proto, s.Attempts()[0].Proto)
			})
		})
	}
}

func TestScriptRunsInOrderAndRepeatsItsLastStep(t *testing.T) {
	script := []retrytest.Step{retrytest.Status(503), retrytest.Status(429).RetryAfter("7"), retrytest.Status(201)}
	eachProtocol(t, retrytest.Config{}, script, func(t *testing.T, s *retrytest.Server) {
		assert.Equal(t, 503, post(t.Context(), s, "", "a").status)
		time.Sleep(time.Second)
		assert.Equal(t, result{status: 429, body: `{"error":"Too Many Requests"}`, retryAfter: "7"}, post(t.Context(), s, "", "a"))
		assert.Zero(t, s.Work())
		time.Sleep(7 * time.Second)
		assert.Equal(t, result{status: 201, body: `{"id":1}`}, post(t.Context(), s, "", "a"))
		assert.Equal(t, result{status: 201, body: `{"id":2}`}, post(t.Context(), s, "k", "b"))

		assert.Equal(t, 2, s.Work())
		assert.Equal(t, []time.Duration{time.Second, 7 * time.Second, 0}, s.Gaps())
		last := s.Attempts()[3]
		assert.Equal(t, []string{"POST", "/pay?v=1", "k", "b"}, []string{last.Method, last.Target, last.Key, last.Body})
		assert.Equal(t, 1, last.Conn)
	})
}

func TestFailuresWithoutAnswer(t *testing.T) {
	script := []retrytest.Step{retrytest.Drop(), retrytest.Hang(), retrytest.LoseReply(), retrytest.Hang().AfterWork()}
	eachProtocol(t, retrytest.Config{}, script, func(t *testing.T, s *retrytest.Server) {
		for _, want := range []struct {
			hangs bool
			work  int
		}{{false, 0}, {true, 0}, {false, 1}, {true, 2}} {
			ctx, cancel := context.WithTimeout(t.Context(), 24*time.Hour)
			err := post(ctx, s, "", "a").err
			cancel()
			require.Error(t, err)
			assert.Equal(t, want.hangs, errors.Is(err, context.DeadlineExceeded))
			assert.Equal(t, want.work, s.Work())
		}
	})
}

func TestKnownKeyIsReplayedUntilItExpires(t *testing.T) {
	script := []retrytest.Step{retrytest.LoseReply(), retrytest.Status(201)}
	eachProtocol(t, retrytest.Config{KeyTTL: time.Hour}, script, func(t *testing.T, s *retrytest.Server) {
		require.Error(t, post(t.Context(), s, "k", "a").err)
		time.Sleep(time.Hour - 1)
		assert.Equal(t, result{status: 200, body: `{"id":1}`, replay: "true"}, post(t.Context(), s, `"k"`, "a"))
		assert.Equal(t, 422, post(t.Context(), s, "k", "another payload").status)
		assert.Equal(t, 1, s.Work())
		time.Sleep(time.Nanosecond)
		assert.Equal(t, result{status: 201, body: `{"id":2}`}, post(t.Context(), s, "k", "a"))
	})
}

func TestOnlyAFailureAfterTheWorkIsStored(t *testing.T) {
	script := []retrytest.Step{retrytest.Status(503), retrytest.Status(500).AfterWork(), retrytest.Status(200)}
	eachProtocol(t, retrytest.Config{}, script, func(t *testing.T, s *retrytest.Server) {
		assert.Equal(t, 503, post(t.Context(), s, "k", "a").status)
		assert.Equal(t, result{status: 500, body: `{"id":1}`}, post(t.Context(), s, "k", "a"))
		assert.Equal(t, result{status: 500, body: `{"id":1}`, replay: "true"}, post(t.Context(), s, "k", "a"))
	})
}

func TestConcurrentDuplicatesDoNotRun(t *testing.T) {
	script := []retrytest.Step{retrytest.Status(200).Slow(time.Minute)}
	eachProtocol(t, retrytest.Config{}, script, func(t *testing.T, s *retrytest.Server) {
		statuses := make(chan int)
		for range 5 {
			go func() { statuses <- post(t.Context(), s, "k", "a").status }()
		}
		for _, want := range []int{409, 409, 409, 409, 200} {
			assert.Equal(t, want, <-statuses)
		}
		assert.Equal(t, 1, s.Work())
	})
}

func TestIgnoreKeys(t *testing.T) {
	eachProtocol(t, retrytest.Config{IgnoreKeys: true}, nil, func(t *testing.T, s *retrytest.Server) {
		post(t.Context(), s, "k", "a")
		assert.Equal(t, result{status: 200, body: `{"id":2}`}, post(t.Context(), s, "k", "a"))
	})
}

func TestPerOperation(t *testing.T) {
	script := []retrytest.Step{retrytest.Status(503), retrytest.Status(200)}
	eachProtocol(t, retrytest.Config{PerOperation: true}, script, func(t *testing.T, s *retrytest.Server) {
		var statuses []int
		for _, body := range []string{"a", "b", "a", "c", "b"} {
			statuses = append(statuses, post(t.Context(), s, "", body).status)
		}
		assert.Equal(t, []int{503, 503, 200, 503, 200}, statuses)
	})
}

func TestBrokenBodyDoesNoWork(t *testing.T) {
	eachProtocol(t, retrytest.Config{}, nil, func(t *testing.T, s *retrytest.Server) {
		body, feed := io.Pipe()
		time.AfterFunc(time.Second, func() { assert.NoError(t, feed.Close()) })
		_, err := s.Client().Post(s.URL, "", io.MultiReader(body, iotest.ErrReader(io.ErrUnexpectedEOF)))
		require.Error(t, err)
		synctest.Wait()
		assert.Error(t, s.Attempts()[0].BodyErr)
		assert.Zero(t, s.Work())
	})
}

func TestCloseEndsWaitingRequests(t *testing.T) {
	script := []retrytest.Step{retrytest.Hang(), retrytest.Status(503).Slow(time.Hour)}
	eachProtocol(t, retrytest.Config{}, script, func(t *testing.T, s *retrytest.Server) {
		errs := make(chan error)
		for range script {
			go func() { errs <- post(t.Context(), s, "", "a").err }()
		}
		synctest.Wait()
		s.Close()
		assert.Error(t, <-errs)
		assert.Error(t, <-errs)
		assert.Error(t, post(t.Context(), s, "", "a").err)
	})
}

func TestAnyClientReachesThePort(t *testing.T) {
	s := retrytest.NewServer(retrytest.Status(503))
	defer s.Close()
	resp, err := http.Get(s.URL)
	require.NoError(t, err)
	require.NoError(t, resp.Body.Close())
	assert.Equal(t, 503, resp.StatusCode)
}
