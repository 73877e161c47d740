// Package ctxsleep reports a retry that has a context, but whose wait ignores
// cancellation.
//
// # Why it matters
//
// time.Sleep cannot be interrupted. After the caller has gone or shutdown has
// begun, the retry sleeps on and holds its goroutine, its locks and its memory.
// With a growing backoff, a graceful shutdown runs out of time.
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
//			time.Sleep(rand.N(time.Second << attempt))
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
//			select {
//			case <-time.After(rand.N(time.Second << attempt)):
//			case <-ctx.Done():
//				return nil, ctx.Err()
//			}
//		}
//	}
//
// # The fix
//
// Puts the wait in a select that also watches the context. A retry that checks
// the context itself, or gives up with an error of its own, leaves by that way.
// Any other returns the context's error.
//
// There is no fix for a wait in another function, or where the retry cannot be
// left without passing for a success or changing its error.
//
// # What is not reported
//
// A retry with no context in reach, a wait that also selects on the context, and
// a rate limiter's wait. A retry whose every wait is shown to be under half a
// second.
//
// # When to ignore it
//
// When the retry must finish even after cancellation, as a clean-up must.
package ctxsleep

import _ "embed"

//go:embed doc.go
var doc string
