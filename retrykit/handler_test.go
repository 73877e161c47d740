package retrykit_test

import (
	"context"
	"net"
	"net/http"
	"sync"
	"testing"
)

// handlerURL is the address for a transport from serve, which ignores it.
const handlerURL = "http://127.0.0.1:0"

// serve returns a transport to an in-memory server, for what a script cannot do.
func (w wire) serve(t *testing.T, handler http.HandlerFunc) *http.Transport {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(!w.http2)
	protocols.SetUnencryptedHTTP2(w.http2)
	listener := &pipeListener{conns: make(chan net.Conn)}
	server := &http.Server{
		Handler: handler, Protocols: protocols,
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10},
	}
	go func() { _ = server.Serve(listener) }()
	transport := &http.Transport{
		Protocols: protocols, DisableKeepAlives: w.fresh,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			listener.conns <- far
			return near, nil
		},
	}
	t.Cleanup(func() {
		_ = server.Close()
		transport.CloseIdleConnections()
	})
	return transport
}

type pipeListener struct {
	conns chan net.Conn
	once  sync.Once
}

func (l *pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.conns) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return new(net.TCPAddr) }
