// Package bodyleak reports a response that leads to another attempt, and whose
// body is never closed.
//
// # Why it matters
//
// An open body holds its connection and two goroutines. The leak shows only
// while the server fails, and then each attempt of each caller adds to it, until
// the pool blocks or the process runs out of file descriptors.
//
// # Wrong
//
//	func fetch(client *http.Client, url string) (*http.Response, error) {
//		for attempt := 0; ; attempt++ {
//			resp, err := client.Get(url)
//			if err != nil || resp.StatusCode != http.StatusBadGateway || attempt == 3 {
//				return resp, err
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//	}
//
// # Right
//
//	func fetch(client *http.Client, url string) (*http.Response, error) {
//		for attempt := 0; ; attempt++ {
//			resp, err := client.Get(url)
//			if err != nil || resp.StatusCode != http.StatusBadGateway || attempt == 3 {
//				return resp, err
//			}
//			resp.Body.Close()
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//	}
//
// # The fix
//
// Closes the body before the wait or, if the variable outlives the turn, before
// the next response takes it. In a function that makes one attempt, it moves the
// defer above the status check. There is no fix where the body may still be read.
//
// # What is not reported
//
// A body that is read to its end, stored, or handed to code out of sight; a
// request whose context is cancelled before the next attempt; a HEAD; the last
// response; and a defer in a loop whose attempts have a cap. A partial read and
// Client.Timeout are no close.
//
// # When to ignore it
//
// When the server is known to fail with an empty body.
package bodyleak

import _ "embed"

//go:embed doc.go
var doc string
