// Package directive reports a retrylint comment that is not well formed.
//
// # Why it matters
//
// An ignore comment needs the names of the rules that it silences, and a reason
// that a reviewer can check. One that lacks either silences nothing, and
// without this report its author would be left to wonder why.
//
// # Wrong
//
//	func fetch(url string) (*http.Response, error) {
//		//retrylint:ignore notimeout
//		return http.Get(url)
//	}
//
// # Right
//
//	func fetch(url string) (*http.Response, error) {
//		//retrylint:ignore notimeout the user watches this download and can interrupt it
//		return http.Get(url)
//	}
//
// # When to ignore it
//
// It cannot be ignored: mend the comment or remove it.
package directive

import _ "embed"

//go:embed doc.go
var doc string
