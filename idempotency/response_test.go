package idempotency_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

func TestWhichStatusesAreSaved(t *testing.T) {
	for status := 200; status < 600; status++ {
		// repeat reports what a second request gets, after a first that makes the declarations.
		repeat := func(declarations ...func(context.Context)) string {
			s := newService(t, idempotency.Config{}, inTurn(saying(answer(status), declarations...), tellTakeover))
			wantFresh(t, s.post(), status, "")
			return summary(s.post())
		}
		const freed, told = `200 "false" replay=`, `200 "true" replay=`
		saved := fmt.Sprint(status, ` "" replay=true`)
		plain, rerunnable := saved, saved
		if slices.Contains([]int{401, 403, 408, 409, 421, 423, 425, 429, 503}, status) {
			plain, rerunnable = freed, freed
		} else if status >= 500 {
			rerunnable = told
		}
		equal(t, "by default", repeat(), plain)
		equal(t, "after Rerunnable", repeat(idempotency.Rerunnable), rerunnable)
		equal(t, "after NothingDone", repeat(idempotency.NothingDone), freed)
		equal(t, "after Committed", repeat(idempotency.Committed, idempotency.NothingDone), saved)
	}
}

func TestSilenceIsNotReplayedAsSuccess(t *testing.T) {
	s := newService(t, idempotency.Config{}, func(http.ResponseWriter, *http.Request) {})
	w := httptest.NewRecorder()
	w.Code = 0
	s.ServeHTTP(w, request("k", "$5"))
	equal(t, "status that was written", w.Code, 0)
	s.wantReport(t, "wrote no response")
	wantFinal(t, s.post(), "unknown")
	s.wantRuns(t, 1)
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
	boom := func(http.ResponseWriter, *http.Request) { panic("boom") }
	for outcome, handler := range map[string]http.HandlerFunc{"unknown": boom, "applied": saying(boom, idempotency.Committed)} {
		t.Run("saves a 500 that says "+outcome, func(t *testing.T) {
			s := newService(t, idempotency.Config{}, handler)
			equal(t, "panic", panicOf(func() { s.post() }), "boom")
			wantFinal(t, s.post(), outcome)
			s.wantRuns(t, 1)
			equal(t, "the operator is told", len(s.unknowns()) > 0, outcome == "unknown")
		})
	}
	t.Run("after a status that was held back is no 200", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
			created(w, r)
			boom(w, r)
		})
		w := httptest.NewRecorder()
		equal(t, "panic", panicOf(func() { s.ServeHTTP(w, request("k", "$5")) }), "boom")
		wantProblem(t, w, 500)
	})
	t.Run("of rerunnable work is told to the next run", func(t *testing.T) {
		s := newService(t, idempotency.Config{Rerunnable: true}, inTurn(boom, tellTakeover))
		equal(t, "panic", panicOf(func() { s.post() }), "boom")
		wantFresh(t, s.post(), 200, "true")
	})
	bubble(t, "includes Goexit", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, func(http.ResponseWriter, *http.Request) { runtime.Goexit() })
		s.begin()
		wantFinal(t, s.post(), "unknown")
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

func TestResponseThatCannotBeKeptPassesAndNeverRunsAgain(t *testing.T) {
	large := strings.Repeat("x", 1<<20)
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		status  int
		body    string
	}{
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

func TestFlushPassesThroughAndTheStatusDecides(t *testing.T) {
	for _, size := range []int{1, 1 << 20} {
		for status, repeat := range map[int][2]int{201: {201, 410}, 500: {500, 500}, 503: {200, 200}} {
			first, tail := httptest.NewRecorder(), strings.Repeat("x", size)
			s := newService(t, idempotency.Config{}, inTurn(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(status)
				_, _ = io.WriteString(w, "a")
				w.(http.Flusher).Flush()
				equal(t, "flushed", fmt.Sprint(first.Flushed, first.Code, first.Body), fmt.Sprint("true ", status, " a"))
				_, _ = io.WriteString(w, tail)
			}, tellTakeover))
			s.ServeHTTP(first, request("k", "$5"))
			equal(t, "the whole body arrives", first.Body.String() == "a"+tail, true)
			second := s.post()
			equal(t, "status of the repeat", second.Code, repeat[size>>20])
			equal(t, "it has the whole body", second.Body.String() == "a"+tail, size == 1 && status != 503)
		}
	}
}

// A hungUp is the writer of a client that has gone.
type hungUp struct{ http.ResponseWriter }

func (hungUp) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }
func (hungUp) FlushError() error         { return io.ErrClosedPipe }

func TestStreamOutlivesAHangUp(t *testing.T) {
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, _ *http.Request) {
		for _, part := range []string{"a", "b"} {
			_, err := io.WriteString(w, part)
			wantErr(t, err, nil)
			wantErr(t, http.NewResponseController(w).Flush(), nil)
		}
	})
	s.ServeHTTP(hungUp{httptest.NewRecorder()}, request("k", "$5"))
	wantReplay(t, s.post(), 200, "ab")
}

func TestReplayHasACodingThatTheClientAccepts(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(zipper, "plain")
	wantErr(t, zipper.Close(), nil)
	for _, test := range []struct{ coding, accept, want string }{
		{"gzip", "br, GZIP;q=0.5", "200 gzip"},
		{"gzip", "*", "200 gzip"},
		{"gzip", "", "200 plain"},
		{"gzip", "*, gzip; q=0", "200 plain"},
		{"br", "br", "200 br"},
		{"br", "gzip", "406"},
	} {
		s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", test.coding)
			w.Header().Set("Vary", "Accept-Encoding")
			_, _ = w.Write(zipped.Bytes())
		})
		s.post()
		r := request("k", "$5")
		r.Header.Set("Accept-Encoding", test.accept)
		w := send(s, r)
		got := fmt.Sprint(w.Code)
		if w.Code == 200 {
			got += " " + cmp.Or(w.Header().Get("Content-Encoding"), w.Body.String())
		}
		equal(t, test.accept, got, test.want)
	}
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
