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
// Edits the place where the client is made. If every reply through it is read
// whole, it gets a Timeout: the setting timeout, or else a limit that the
// function or the package has already. Failing those the fix is unsafe, and
// writes 30 seconds, or five minutes for slow work such as an export, a download
// into memory or a call to a language model. Calls such as http.Get move to one
// such client of the package's own, unless the package or its tests set up
// http.DefaultClient. The command looks for that in the other packages too; other
// hosts cannot.
//
// Where the client also carries a stream, a request that is read whole gets a
// deadline of its own. A stream goes through retrykit.Bounded, which fails a call
// after 16 minutes without progress. That never cuts a transfer that is moving,
// and yields to any deadline, so it is also the last resort for any other call.
// That fix is unsafe.
//
// Where the send is in another package of yours, the command edits the client
// there; other hosts cannot. A gRPC call whose function makes it a context that
// never ends gets a deadline of its own. A client of resty v2 gets SetTimeout,
// unless it moves files or streams.
//
// There is no fix where the code shows an event stream or a long poll, or hands
// on a reply message by message to a callback or a channel.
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
