package bodyleak

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
)

// A script answers with each of its statuses in turn, and keeps the bodies.
type script struct {
	statuses []int
	bodies   []*body
}

type body struct {
	io.Reader
	closed bool
}

func (b *body) Close() error {
	b.closed = true
	return nil
}

func (s *script) RoundTrip(*http.Request) (*http.Response, error) {
	b, status := &body{Reader: strings.NewReader("text")}, s.statuses[len(s.bodies)]
	s.bodies = append(s.bodies, b)
	return &http.Response{StatusCode: status, Body: b}, nil
}

func TestClosesWhatIsRetried(t *testing.T) {
	text := func(f func(string) ([]byte, error)) func(string) (*http.Response, error) {
		return func(url string) (*http.Response, error) { _, err := f(url); return nil, err }
	}
	for name, get := range map[string]func(string) (*http.Response, error){
		"beforeContinue": text(beforeContinue), "eitherFailure": text(eitherFailure), "lateDefer": text(lateDefer),
		"keepsTheLast": keepsTheLast, "handsOnSuccess": handsOnSuccess,
		"byRecursion": func(url string) (*http.Response, error) { return byRecursion(url, 2) },
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &script{statuses: []int{500, 502, 200}}
			client = &http.Client{Transport: s}
			resp, err := get("http://example.test")
			if err != nil || !s.bodies[0].closed || !s.bodies[1].closed || s.bodies[2].closed != (resp == nil) {
				t.Errorf("%s: error %v, closed %v %v %v", name, err, s.bodies[0].closed, s.bodies[1].closed, s.bodies[2].closed)
			}
		})
	}
}

func TestLeavesTheLastFailureOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &script{statuses: []int{500, 500, 500}}
		client = &http.Client{Transport: s}
		if _, err := keepsTheLast("http://example.test"); err != nil || s.bodies[2].closed {
			t.Errorf("error %v, closed %v", err, s.bodies[2].closed)
		}
	})
}
