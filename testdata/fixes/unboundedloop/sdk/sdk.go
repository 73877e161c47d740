package sdk

import (
	"context"
	"math/rand/v2"
	"net"
	"time"
)

// Reach goes on until its context ends.
func Reach(ctx context.Context, addr string) error {
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr); err == nil {
			return conn.Close()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Second)):
		}
	}
}

// Serve goes on once it has connected.
func Serve(ctx context.Context, addr string) error {
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr); err == nil {
			<-ctx.Done()
			return conn.Close()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Second)):
		}
	}
}
