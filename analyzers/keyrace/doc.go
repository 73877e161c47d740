// Package keyrace reports a server that looks a key up, works, and only then
// stores it.
//
// # Why it matters
//
// A client retries when it times out, which is while its first request is still
// running. Both find no record, and both do the work. A mutex around each access
// does not help, nor does sync.Map: the gap is between the two.
//
// A key is a header or a field with "idempoten" in its name, X-GitHub-Delivery or
// Webhook-Id. The id of a message is one too, if the name of its store has "idem",
// "dedup", "processed" or "seen" in it. The store is a map, a sync.Map, golang-lru,
// go-redis, constant SQL or gorm, also behind an interface whose types are in
// sight.
//
// # Wrong
//
//	var done sync.Map
//
//	func charge(w http.ResponseWriter, r *http.Request, debit func() error) {
//		key := r.Header.Get("Idempotency-Key")
//		if _, again := done.Load(key); again {
//			return
//		}
//		if err := debit(); err != nil {
//			w.WriteHeader(http.StatusInternalServerError)
//			return
//		}
//		done.Store(key, true)
//	}
//
// # Right
//
//	var done sync.Map
//
//	func charge(w http.ResponseWriter, r *http.Request, debit func() error) {
//		key := r.Header.Get("Idempotency-Key")
//		if finished, again := done.LoadOrStore(key, false); again {
//			if finished == false {
//				w.WriteHeader(http.StatusConflict)
//			}
//			return
//		}
//		if err := debit(); err != nil {
//			done.Delete(key)
//			w.WriteHeader(http.StatusInternalServerError)
//			return
//		}
//		done.Store(key, true)
//	}
//
// # The fix
//
// None. Claim the key in one atomic step before the work: SETNX, LoadOrStore or a
// unique insert. The middleware in github.com/retrylint/retrylint/idempotency
// does that, and replays the response.
//
// # What is not reported
//
// Code that no HTTP handler and no go statement in a loop leads to, and a store that
// each goroutine has for itself. A claim before the work, even with no second lookup.
// A lock, a row lock or a semaphore from the lookup to the write, or a callback of something
// that is given the key, such as singleflight. An insert whose failure rolls the work back.
// Work that only reads, or is given the key itself. Code out of sight that receives
// the key before the work.
//
// # When to ignore it
//
// When the work is safe to repeat, or something in front of the server lets only one
// request with a key through at a time.
package keyrace

import _ "embed"

//go:embed doc.go
var doc string
