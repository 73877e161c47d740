package retrykit

import (
	"context"
	"errors"
	"net/http"
	"sync"
)

// A suspect is the host whose connection last fell silent, or proved to lead to
// the wrong server. HTTP/2 would send all later requests down that connection.
//
// To close it would break the other streams on it, which may be healthy. So the
// next request to the host sets Request.Close: it is the last that net/http
// starts on that connection, and the one after it gets a new one.
type suspect struct {
	mu   sync.Mutex
	host string
}

// note looks at the outcome of req.
func (s *suspect) note(req *http.Request, resp *http.Response, err error) {
	misdirected := err == nil && resp.StatusCode == http.StatusMisdirectedRequest
	if req.Close || !misdirected && !errors.Is(err, context.DeadlineExceeded) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.host = req.URL.Host
}

// retire makes req the last on its connection, if its host is the suspect.
func (s *suspect) retire(req *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.host == req.URL.Host && req.Header.Get("Upgrade") == "" {
		s.host, req.Close = "", true
	}
}
