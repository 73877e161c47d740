// Package lostfailure reports a retry that runs out of attempts or of time, and
// then returns a nil error.
//
// # Why it matters
//
// The caller goes on as if the work were done: it acknowledges the message,
// deletes its own copy, or uses a nil result. Tests seldom fail an operation
// often enough to get there.
//
// # Wrong
//
//	func connect(addr string) (conn net.Conn, err error) {
//		for attempt := range 4 {
//			conn, err := net.DialTimeout("tcp", addr, time.Second)
//			if err == nil {
//				return conn, nil
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		return nil, err
//	}
//
// # Right
//
//	func connect(addr string) (conn net.Conn, err error) {
//		for attempt := range 4 {
//			conn, err = net.DialTimeout("tcp", addr, time.Second)
//			if err == nil {
//				return conn, nil
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		return nil, err
//	}
//
// # The fix
//
// Keeps each failure in one variable above the loop, with an error made from the
// status where there is none, and returns that. There is no fix for a recursion,
// or where a success or a deliberate stop may be taken for a failure.
//
// # What is not reported
//
// A function with no error result; another result that tells the caller, such as
// a status, a false, an open response or a default; giving up that is logged, or
// handed to a callback, a field or a channel; a stop by cancellation; a function
// that goes on to other remote work; and a return that the last attempt cannot
// reach. What each failed attempt logs does not count. Nor is a retry reported
// whose attempts run through a hook in a field, since that may supply the error.
//
// # When to ignore it
//
// When the work is optional, and nobody need know that it failed.
package lostfailure

import _ "embed"

//go:embed doc.go
var doc string
