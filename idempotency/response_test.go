package idempotency_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

func TestWhichStatusesAreSaved(t *testing.T) {
	for status := 200; status < 600; status++ {
		for _, committed := range []bool{false, true} {
			s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
				equal(t, "took over", idempotency.TookOver(r.Context()), false)
				if committed {
					idempotency.Committed(r.Context())
				}
				w.WriteHeader(status)
			})
			wantFresh(t, s.post(), status, "")
			if committed || status < 500 && !slices.Contains([]int{401, 403, 408, 409, 421, 423, 425, 429}, status) {
				wantReplay(t, s.post(), status, "")
			} else {
				wantFresh(t, s.post(), status, "")
			}
		}
	}
}

func TestSilenceIs200(t *testing.T) {
	s := newService(t, idempotency.Config{}, func(http.ResponseWriter, *http.Request) {})
	wantFresh(t, s.post(), 200, "")
	wantReplay(t, s.post(), 200, "")
}

func TestResponseIsSavedBeforeItIsSent(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	w := httptest.NewRecorder()
	w.Code = 0
	s.store.fail(func(_ context.Context, save func() error) error {
		equal(t, "sent before the save", summary(w), `0 "" replay=`)
		return save()
	}, "Save")
	s.ServeHTTP(w, request("k", "$5"))
	wantFresh(t, w, 201, "$5")
	wantReplay(t, s.post(), 201, "$5")
}

func TestPanic(t *testing.T) {
	t.Run("releases", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, inTurn(func(w http.ResponseWriter, r *http.Request) {
			created(w, r)
			panic("boom")
		}, tellTakeover))
		equal(t, "panic", panicOf(func() { s.post() }), "boom")
		wantFresh(t, s.post(), 200, "false")
	})
	t.Run("after Committed saves a 500", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, func(_ http.ResponseWriter, r *http.Request) {
			idempotency.Committed(r.Context())
			panic("boom")
		})
		equal(t, "panic", panicOf(func() { s.post() }), "boom")
		wantProblem(t, s.post(), 500)
		s.wantRuns(t, 1)
	})
	bubble(t, "Goexit releases", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, inTurn(func(http.ResponseWriter, *http.Request) { runtime.Goexit() }, created))
		s.begin()
		wantFresh(t, s.post(), 201, "$5")
	})
}

func TestWhichHeadersAreReplayed(t *testing.T) {
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, _ *http.Request) {
		h := w.Header()
		h["Link"] = []string{"a", "b"}
		h["Content-Type"] = nil
		h.Set("Cache-Control", "no-store")
		h.Set("Connection", "close, x-hop")
		for _, name := range []string{"Set-Cookie", "set-cookie", "Date", "Keep-Alive", "Upgrade", "Transfer-Encoding", "X-Hop"} {
			h[name] = []string{"first"}
		}
		w.WriteHeader(http.StatusCreated)
		w.Header().Set("Too-Late", "yes")
	})
	post := func(id string) http.Header {
		w := httptest.NewRecorder()
		w.Header().Set("Request-Id", id)
		w.Header().Set("Cache-Control", "private")
		s.ServeHTTP(w, request("k", "$5"))
		return w.Result().Header
	}
	first := post("1")
	equal(t, "first cookie", first.Get("Set-Cookie"), "first")
	equal(t, "a header set after WriteHeader", first.Get("Too-Late"), "")
	equal(t, "replayed header", fmt.Sprint(post("2")),
		"map[Cache-Control:[no-store] Content-Type:[] Idempotency-Replay:[true] Link:[a b] Request-Id:[2]]")
}

// fetch posts over a real connection, and reads the response to its end.
func fetch(t *testing.T, server *httptest.Server) (*http.Response, string) {
	t.Helper()
	req := request("k", "$5")
	req.RequestURI, req.URL.Scheme, req.URL.Host = "", "http", server.Listener.Addr().String()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	resp, err := server.Client().Do(req.WithContext(ctx))
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(resp.Body)
	wantErr(t, err, nil)
	wantErr(t, resp.Body.Close(), nil)
	return resp, string(body)
}

func TestHintsTrailersAndDeadlinesReachTheServer(t *testing.T) {
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		wantErr(t, http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Hour)), nil)
		w.WriteHeader(http.StatusEarlyHints)
		w.Header().Set("Trailer", "Checksum")
		created(w, r)
		w.Header().Set("Checksum", "7")
	})
	server := httptest.NewServer(s)
	defer server.Close()
	resp, body := fetch(t, server)
	equal(t, "response", fmt.Sprint(resp.StatusCode, body, resp.Trailer, resp.Header["Checksum"]), "201$5map[Checksum:[7]] []")
	wantReplay(t, s.post(), 201, "$5")
}

func TestStreamPassesAndNeverRunsAgain(t *testing.T) {
	large := strings.Repeat("x", 1<<20)
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		status  int
		body    string
	}{
		"flushed": {func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "a")
			w.(http.Flusher).Flush()
			_, _ = io.WriteString(w, "b")
		}, 200, "ab"},
		"flushed failure": {func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadGateway)
			w.(http.Flusher).Flush()
		}, 502, ""},
		"too large": {func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "a")
			_, _ = io.WriteString(w, large)
		}, 200, "a" + large},
		"hijacked": {func(w http.ResponseWriter, _ *http.Request) {
			conn, _, err := w.(http.Hijacker).Hijack()
			wantErr(t, err, nil)
			_, _ = io.WriteString(conn, "HTTP/1.1 202 Accepted\r\n\r\nraw")
			_ = conn.Close()
		}, 202, "raw"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, idempotency.Config{}, test.handler)
			server := httptest.NewServer(s)
			defer server.Close()
			resp, body := fetch(t, server)
			equal(t, "status", resp.StatusCode, test.status)
			equal(t, "the whole body arrives", body == test.body, true)
			wantProblem(t, s.post(), 410)
			s.wantRuns(t, 1)
		})
	}
}

func TestStreamIsMarkedBeforeItsFirstByte(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			time.Sleep(time.Minute)
			wantErr(t, r.Context().Err(), nil)
			panic(http.ErrAbortHandler)
		})
		s.store.fail(down, "Renew")
		go panicOf(func() { s.post() })
		synctest.Wait()
		wantProblem(t, s.post(), 410)
		time.Sleep(time.Hour)
		wantProblem(t, s.post(), 410)
	})
}

func TestStreamThatCouldNotBeMarkedIsMarkedAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s *service
		s = newService(t, idempotency.Config{}, func(w http.ResponseWriter, _ *http.Request) {
			w.(http.Flusher).Flush()
			s.store.mend()
		})
		s.store.fail(down, "Save")
		wantFresh(t, s.post(), 200, "")
		wantProblem(t, s.post(), 410)
	})
}

func TestFailedHijackLeavesTheResponseReplayable(t *testing.T) {
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		_, _, err := http.NewResponseController(w).Hijack()
		wantErr(t, err, http.ErrNotSupported)
		created(w, r)
	})
	s.post()
	wantReplay(t, s.post(), 201, "$5")
}
