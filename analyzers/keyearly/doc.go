// Package keyearly reports a server that marks a key before the work, and keeps
// the mark when that fails.
//
// # Why it matters
//
// A 5xx, a returned error or a Nack asks the sender to try again. The retry finds
// the mark, and is answered as a duplicate. The work is never done, and often the
// sender is told that it was.
//
// Keys and stores are those of keyrace. The next handler is taken to be able to fail.
//
// # Wrong
//
//	var seen sync.Map
//
//	func receive(w http.ResponseWriter, r *http.Request, fulfil func() error) {
//		id := r.Header.Get("Webhook-Id")
//		if _, again := seen.LoadOrStore(id, true); again {
//			return
//		}
//		if err := fulfil(); err != nil {
//			w.WriteHeader(http.StatusInternalServerError)
//		}
//	}
//
// # Right
//
//	var seen sync.Map
//
//	func receive(w http.ResponseWriter, r *http.Request, fulfil func() error) {
//		id := r.Header.Get("Webhook-Id")
//		if _, again := seen.LoadOrStore(id, true); again {
//			return
//		}
//		if err := fulfil(); err != nil {
//			seen.Delete(id)
//			w.WriteHeader(http.StatusInternalServerError)
//		}
//	}
//
// # The fix
//
// None, since only you know whether the failed work had an effect. Delete the mark,
// save the failure, or write the mark in the work's transaction. A sweeper of old keys
// is not enough. The middleware in github.com/retrylint/retrylint/idempotency
// releases a key when its handler fails.
//
// # What is not reported
//
// A mark that is deleted or overwritten after the failure, is rolled back with the
// work, or is known to expire within a minute. A mark such as "started", where the
// lookup stops only what is "done". A failure that is acknowledged, or that comes after
// a step which succeeded. A store out of sight, and code out of sight that receives the
// key after the failure. A nonce.
//
// # When to ignore it
//
// When doing the work twice is worse than not doing it, and a failure may have had an
// effect.
package keyearly

import _ "embed"

//go:embed doc.go
var doc string
