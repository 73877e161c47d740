// Package idempotency is the server's half of an idempotency key: it runs a
// request or a message once, and answers each repeat with the first result.
//
// A [Guard] wraps HTTP handlers with [Guard.Middleware], and any other work
// with [Guard.Do]. It promises one live run for each caller and key. After a
// crash the work runs again, and [TookOver] tells it so. Only writes that share
// the record's transaction happen exactly once; package pgstore offers that.
//
// Records are kept in memory unless the [Config] names a [Store], such as those
// of packages redisstore and pgstore. This package itself needs the standard
// library alone.
package idempotency
