// Package keyctx reports a server that saves a key's record under the request's
// context.
//
// # Why it matters
//
// net/http cancels that context when the client hangs up, and the store then refuses
// the write. A client that hung up is the one that retries. It finds no record and the
// work runs again, or it finds a mark that stays pending.
//
// Keys and stores are those of keyrace. An interface with no type in sight counts
// too, if the lookup and the write are calls on one value that both take the key.
//
// # Wrong
//
//	func charge(w http.ResponseWriter, r *http.Request, db *sql.DB, debit func() error) {
//		ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
//		if _, err := db.ExecContext(ctx, "INSERT INTO keys VALUES ($1, 0)", key); err != nil {
//			w.WriteHeader(http.StatusConflict)
//			return
//		}
//		status := http.StatusCreated
//		if err := debit(); err != nil {
//			status = http.StatusBadGateway
//		}
//		db.ExecContext(ctx, "UPDATE keys SET status = $2 WHERE key = $1", key, status)
//		w.WriteHeader(status)
//	}
//
// # Right
//
//	func charge(w http.ResponseWriter, r *http.Request, db *sql.DB, debit func() error) {
//		ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
//		if _, err := db.ExecContext(ctx, "INSERT INTO keys VALUES ($1, 0)", key); err != nil {
//			w.WriteHeader(http.StatusConflict)
//			return
//		}
//		status := http.StatusCreated
//		if err := debit(); err != nil {
//			status = http.StatusBadGateway
//		}
//		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
//		defer cancel()
//		db.ExecContext(ctx, "UPDATE keys SET status = $2 WHERE key = $1", key, status)
//		w.WriteHeader(status)
//	}
//
// # The fix
//
// Gives the write a context that keeps the request's values, and ends after five
// seconds. There is no fix before Go 1.21, in a loop, or for a write that is itself
// a go or defer statement.
//
// # What is not reported
//
// Background, WithoutCancel, and a context whose origin is not seen. A gin.Context
// or a context of fiber, which a hang-up does not cancel. A store in sight that ignores
// its context. A write in a transaction.
//
// # When to ignore it
//
// When the store behind the interface does not heed its context.
package keyctx

import _ "embed"

//go:embed doc.go
var doc string
