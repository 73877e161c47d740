//go:build go1.24

// Package retrytest runs an HTTP server that fails by a script, for testing code
// that retries.
//
// The server honours Idempotency-Key as a payment API does. For a key that it
// knows, it replays the stored status and body with "Idempotency-Replay: true".
// It answers 409 while the first request with the key is still running, and 422
// if the method, URL or body differs. It forgets a key after a TTL.
package retrytest

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Config says what kind of server to start. The zero Config speaks HTTP/1 on a
// loopback port.
type Config struct {
	// HTTP2 makes the client from Server.Client speak HTTP/2, unencrypted.
	HTTP2 bool
	// InMemory replaces the port by pipes that only Server.Client can reach,
	// for a server inside a testing/synctest bubble.
	InMemory bool
	// PerOperation runs the script from its start for each distinct method,
	// URL and body, rather than once for all requests.
	PerOperation bool
	// IgnoreKeys makes a server that does not honour Idempotency-Key.
	IgnoreKeys bool
	// KeyTTL is how long a key is remembered after its work. Zero means 24 hours.
	KeyTTL time.Duration
}

// A Server answers each request with the next step of its script, and repeats
// the last step for ever. Its methods are safe for concurrent use.
type Server struct {
	URL string // such as http://127.0.0.1:49152; every path is served alike

	config    Config
	script    []Step
	ledger    ledger
	listener  net.Listener
	server    http.Server
	transport http.Transport
	closing   context.Context
	stop      context.CancelFunc

	mu       sync.Mutex
	attempts []Attempt
	progress map[operation]int
}

// An Attempt is a request that reached the server.
type Attempt struct {
	Time    time.Time
	Method  string
	Target  string // the path and query
	Proto   string
	Header  http.Header
	Key     string // the Idempotency-Key, if any
	Body    string
	BodyErr error // why the body did not arrive whole; such a request gets 400
	Conn    int   // the connection that carried it, counted from 1
}

// NewServer starts a server with the zero [Config]. The caller must close it.
func NewServer(script ...Step) *Server { return Config{}.Start(script...) }

// Start starts a server, which the caller must close. An empty script answers
// 200. Like net/http/httptest, Start panics if it cannot listen.
func (c Config) Start(script ...Step) *Server {
	if len(script) == 0 {
		script = []Step{Status(http.StatusOK)}
	}
	s := &Server{
		config:   c,
		script:   slices.Clone(script),
		ledger:   ledger{ttl: cmp.Or(c.KeyTTL, 24*time.Hour), entries: map[string]entry{}},
		progress: map[operation]int{},
	}
	s.closing, s.stop = context.WithCancel(context.Background())
	s.server.Handler = http.HandlerFunc(s.serve)
	s.server.ConnContext = numberConns()
	s.server.Protocols = new(http.Protocols)
	s.server.Protocols.SetHTTP1(true)
	s.server.Protocols.SetUnencryptedHTTP2(true)
	if c.HTTP2 {
		s.transport.Protocols = new(http.Protocols)
		s.transport.Protocols.SetUnencryptedHTTP2(true)
	}
	s.listener = s.listen()
	s.URL = "http://" + s.listener.Addr().String()
	go func() { _ = s.server.Serve(s.listener) }() // until Close
	return s
}

func (s *Server) listen() net.Listener {
	if s.config.InMemory {
		pipes := newPipeListener()
		s.transport.DialContext = pipes.dial
		return pipes
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic("retrytest: " + err.Error())
	}
	return listener
}

type connKey struct{}

func numberConns() func(context.Context, net.Conn) context.Context {
	var count atomic.Int64
	return func(ctx context.Context, _ net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, int(count.Add(1)))
	}
}

// Client returns a plain client for the server. All such clients share one
// [*http.Transport], and so its connections.
func (s *Server) Client() *http.Client { return &http.Client{Transport: &s.transport} }

// Close stops the server, and ends the requests that hang.
func (s *Server) Close() {
	_ = s.listener.Close() // Serve may not have taken it over yet
	_ = s.server.Close()
	s.stop()
	s.transport.CloseIdleConnections()
}

// Attempts returns the requests so far, in the order in which they arrived.
func (s *Server) Attempts() []Attempt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.attempts)
}

// Gaps returns the time from the arrival of each request to that of the next.
func (s *Server) Gaps() []time.Duration {
	attempts := s.Attempts()
	var gaps []time.Duration
	for i := 1; i < len(attempts); i++ {
		gaps = append(gaps, attempts[i].Time.Sub(attempts[i-1].Time))
	}
	return gaps
}

// Work returns how many times the work was done: the charges, for a payment API.
func (s *Server) Work() int { return s.ledger.workDone() }
