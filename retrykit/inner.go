package retrykit

import "net/http"

// inner is the transport that one of this package's transports wraps.
type inner struct{ next http.RoundTripper }

// transport looks up the default at each call, as http.Client does, since
// programs and their tests replace it.
func (i inner) transport() http.RoundTripper {
	if i.next == nil {
		return http.DefaultTransport
	}
	return i.next
}

// CloseIdleConnections keeps http.Client's method of that name working.
func (i inner) CloseIdleConnections() {
	if closer, ok := i.transport().(interface{ CloseIdleConnections() }); ok {
		closer.CloseIdleConnections()
	}
}

// isBounded reports whether a transport shows a limit of its own.
func isBounded(transport http.RoundTripper) bool {
	switch t := transport.(type) {
	case interface{ bounded() bool }:
		return t.bounded()
	case *http.Transport:
		return t.ResponseHeaderTimeout > 0
	}
	return false
}

func copyClient(c *http.Client) *http.Client {
	if c == nil {
		c = http.DefaultClient
	}
	clone := *c
	return &clone
}
