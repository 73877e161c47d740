package a

import (
	"net"
	"net/http"
	"time"
)

// An idleConn fails a read that takes too long.
type idleConn struct{ net.Conn }

func (c *idleConn) Read(p []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(time.Minute))
	return c.Conn.Read(p)
}

func dial(network, address string) (net.Conn, error) {
	conn, err := net.Dial(network, address)
	return &idleConn{conn}, err
}

func Get(url string) (*http.Response, error) {
	client := &http.Client{Transport: &http.Transport{Dial: dial}}
	return client.Get(url)
}
