// Package nestedretry reports a retry around code that already retries the same
// failure.
//
// # Why it matters
//
// Attempts multiply. Three attempts around four make twelve requests, and one
// more layer makes dozens, all aimed at a server that is already failing. The
// waits multiply too, so the caller hears of the failure much later than either
// loop intends.
//
// The inner retry is easy to miss: it may be in another package, a transport or
// a client library.
//
// # Wrong
//
//	func connect(ctx context.Context, addr string) (net.Conn, error) {
//		var dialer net.Dialer
//		for attempt := 0; ; attempt++ {
//			conn, err := dialer.DialContext(ctx, "tcp", addr)
//			if err == nil || attempt == 3 {
//				return conn, err
//			}
//			if err := retrykit.Sleep(ctx, retrykit.Backoff(attempt)); err != nil {
//				return nil, err
//			}
//		}
//	}
//
//	func start(ctx context.Context, addr string) (net.Conn, error) {
//		for attempt := 0; ; attempt++ {
//			conn, err := connect(ctx, addr)
//			if err == nil || attempt == 2 {
//				return conn, err
//			}
//			if err := retrykit.Sleep(ctx, retrykit.Backoff(attempt)); err != nil {
//				return nil, err
//			}
//		}
//	}
//
// # Right
//
//	func connect(ctx context.Context, addr string) (net.Conn, error) {
//		var dialer net.Dialer
//		for attempt := 0; ; attempt++ {
//			conn, err := dialer.DialContext(ctx, "tcp", addr)
//			if err == nil || attempt == 3 {
//				return conn, err
//			}
//			if err := retrykit.Sleep(ctx, retrykit.Backoff(attempt)); err != nil {
//				return nil, err
//			}
//		}
//	}
//
//	func start(ctx context.Context, addr string) (net.Conn, error) {
//		return connect(ctx, addr)
//	}
//
// Retry in one layer, and let the others pass the error on.
//
// # What is not reported
//
// Layers that retry different failures, and a retry inside a batch, a poll or a
// worker.
//
// # When to ignore it
//
// When the product of the attempts is intended and small, or the layers share a
// retry budget.
package nestedretry

import _ "embed"

//go:embed doc.go
var doc string
