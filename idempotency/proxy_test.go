package idempotency_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/retrylint/retrylint/idempotency"
)

func TestProxySendsARequestWithNoBodyOnce(t *testing.T) {
	var captures atomic.Int32
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Idempotency-Key") == "capture" {
			captures.Add(1)
			panic(http.ErrAbortHandler) // the connection breaks after the work
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	defer upstream.Close()
	target, err := url.Parse(upstream.URL)
	wantErr(t, err, nil)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	gateway := newService(t, idempotency.Config{}, nil).guard.Middleware(caller)(proxy)

	wantFresh(t, send(gateway, request("opens a connection", "")), 204, "")
	wantFresh(t, send(gateway, request("capture", "")), 502, "")
	wantReplay(t, send(gateway, request("capture", "")), 502, "")
	equal(t, "captures", captures.Load(), 1)
}
