// Package notimeout reports an HTTP call that nothing bounds.
//
// # Why it matters
//
// A server that accepts a connection and never answers holds the caller for
// ever. No error is returned, so no retry begins and no alarm rings, while
// goroutines and connections pile up behind the call.
//
// http.Get, http.DefaultClient and a client without Timeout all wait without
// limit, unless the request's context has a deadline. A dial or TLS timeout
// ends once the connection is made, so it is no bound.
//
// # Wrong
//
//	func fetch(url string) (*http.Response, error) {
//		return http.Get(url)
//	}
//
// # Right
//
//	var client = &http.Client{Timeout: 30 * time.Second}
//
//	func fetch(url string) (*http.Response, error) {
//		return client.Get(url)
//	}
//
// Client.Timeout also covers reading the body. For a download or a stream, set
// the transport's ResponseHeaderTimeout instead.
//
// # The fix
//
// Sends the one call through retrykit.Bounded, which fails it after 16 minutes
// without progress. It adds no retries, leaves a shared client as it is, and
// never cuts a transfer that is moving. A server that needs longer than that to
// begin its reply needs a deadline of your choosing, which Bounded respects.
//
// There is no fix where the code shows an event stream or a long poll, or where
// the client is out of the file's reach.
//
// # What is not reported
//
// A call with Client.Timeout, ResponseHeaderTimeout, a deadline or a timer that
// cancels it. A client or context that comes from a caller out of sight, though
// with -strict a caller's context is no bound.
//
// # When to ignore it
//
// When waiting for ever is the intent, as in a long poll, or when something
// outside the process, such as a job's time limit, ends the wait.
package notimeout

import _ "embed"

//go:embed doc.go
var doc string
