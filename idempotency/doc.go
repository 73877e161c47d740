// Package idempotency is the server's half of an idempotency key: it runs a
// request or a message once, and answers each repeat with the first result.
//
// A [Guard] wraps HTTP handlers with [Guard.Middleware], and any other work
// with [Guard.Do]. Work that may have happened does not run again: after a panic,
// a 500, a timeout or a crash, a repeat gets a final error, and [Config.OnError]
// hears of it. The work can say more about its effects with [NothingDone],
// [Rerunnable] and [Committed], and an operator with [Guard.Settle] and
// [Guard.Reopen].
//
// Records are kept in a [Store], such as those of packages redisstore and
// pgstore. With pgstore, writes that share the record's transaction happen exactly
// once. This package itself needs the standard library alone.
package idempotency
