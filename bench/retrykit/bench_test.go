// Package bench compares retrykit with plain net/http and with go-retryablehttp
// on requests that succeed. It is a module of its own so that retrylint does not
// depend on what it is compared with.
package bench

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/retrylint/retrylint/retrykit"
)

var payload = bytes.Repeat([]byte("x"), 1024)

// A contender makes one request to a server that reads it and answers 1 KiB.
type contender struct {
	name string
	send func(method, url string) (*http.Response, error)
}

func viaClient(name string, client *http.Client) contender {
	return contender{name, func(method, url string) (*http.Response, error) {
		if method == http.MethodGet {
			return client.Get(url)
		}
		return client.Post(url, "text/plain", bytes.NewReader(payload))
	}}
}

func viaRetryable(name string, client *retryablehttp.Client) contender {
	return contender{name, func(method, url string) (*http.Response, error) {
		if method == http.MethodGet {
			return client.Get(url)
		}
		return client.Post(url, "text/plain", payload)
	}}
}

// contenders share one transport. The first is the baseline. retrykit always
// has a timeout, so the others run both without one and with one.
func contenders(transport http.RoundTripper) []contender {
	plain := &http.Client{Transport: transport}
	timed := &http.Client{Transport: transport, Timeout: 30 * time.Second}
	retryable := func(inner *http.Client) *retryablehttp.Client {
		client := retryablehttp.NewClient()
		client.HTTPClient, client.Logger = inner, nil
		return client
	}
	return []contender{
		viaClient("plain", plain),
		viaClient("plain+timeout", timed),
		viaClient("retrykit", &http.Client{Transport: retrykit.NewTransport(transport)}),
		viaClient("bounded", retrykit.Bounded(plain)),
		viaRetryable("retryablehttp", retryable(plain)),
		viaRetryable("retryablehttp+timeout", retryable(timed)),
		viaClient("standardclient", retryable(plain).StandardClient()),
		viaClient("standardclient+timeout", retryable(timed).StandardClient()),
	}
}

func (c contender) run(b *testing.B, method, url string) {
	resp, err := c.send(method, url)
	if err != nil {
		b.Fatal(err)
	}
	n, err := io.Copy(io.Discard, resp.Body)
	if err = errors.Join(err, resp.Body.Close()); err != nil || n != int64(len(payload)) {
		b.Fatalf("read %d bytes: %v", n, err)
	}
}

func eachMethod(b *testing.B, bench func(b *testing.B, all []contender, method, url string)) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, _ = io.Copy(io.Discard, req.Body)
		_, _ = w.Write(payload)
	}))
	defer server.Close()
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		b.Run(method, func(b *testing.B) { bench(b, contenders(server.Client().Transport), method, server.URL) })
	}
}

// BenchmarkTime reports each contender's median time as a ratio to that of plain
// net/http. They take turns in random order, so that a busy machine slows all
// alike. A turn is several requests, so that it includes what one request leaves
// to be cleaned up during the next.
func BenchmarkTime(b *testing.B) {
	const turn = 10
	eachMethod(b, func(b *testing.B, all []contender, method, url string) {
		times := make([][]time.Duration, len(all))
		for b.Loop() {
			for _, i := range rand.Perm(len(all)) {
				start := time.Now()
				for range turn {
					all[i].run(b, method, url)
				}
				times[i] = append(times[i], time.Since(start)/turn)
			}
		}
		baseline := median(times[0])
		b.ReportMetric(baseline, "ns/op")
		for i := 1; i < len(all); i++ {
			b.ReportMetric(median(times[i])/baseline, all[i].name+"/plain")
		}
	})
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkAllocs counts allocations, the server's included.
func BenchmarkAllocs(b *testing.B) {
	eachMethod(b, func(b *testing.B, all []contender, method, url string) {
		for _, c := range all {
			b.Run(c.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					c.run(b, method, url)
				}
			})
		}
	})
}
