// Package runawaywait reports a wait that is multiplied on each turn until it
// lasts for days, or overflows.
//
// # Why it matters
//
// Doubling from one second, wait 18 lasts more than a day, so the retry sleeps
// on long after the outage. Wait 35 overflows, and a ceiling that is applied
// afterwards does not help: the wait turns negative and the retry spins, or
// rand.N panics. Under a ceiling of 30 seconds, that takes a quarter of an hour.
//
// # Wrong
//
//	func connect(addr string) (net.Conn, error) {
//		for attempt := 0; ; attempt++ {
//			conn, err := net.DialTimeout("tcp", addr, time.Second)
//			if err == nil || attempt == 100 {
//				return conn, err
//			}
//			time.Sleep(rand.N(min(time.Second<<attempt, 30*time.Second)))
//		}
//	}
//
// # Right
//
//	func connect(addr string) (net.Conn, error) {
//		for attempt := 0; ; attempt++ {
//			conn, err := net.DialTimeout("tcp", addr, time.Second)
//			if err == nil || attempt == 100 {
//				return conn, err
//			}
//			time.Sleep(rand.N(min(time.Second<<min(attempt, 6), 30*time.Second)))
//		}
//	}
//
// # The fix
//
// Limits the exponent, or the variable that grows, with min. A wait that had no
// ceiling stops growing at about an hour, which is unsafe, and one that had keeps it.
//
// There is no fix before Go 1.21, where one caller's count is at fault, or where a
// limit would change more: the first wait, the jitter, or a test by which the retry
// gives up.
//
// # What is not reported
//
// A cap or a deadline that ends the retry first; a count, a first wait or a factor
// that the code does not show; and a test for a negative wait beside the ceiling.
// A caller's context excuses a missing ceiling, unless -strict is set, but not a
// late one.
//
// # When to ignore it
//
// When waits of days are meant, as in the redelivery of mail.
package runawaywait

import _ "embed"

//go:embed doc.go
var doc string
