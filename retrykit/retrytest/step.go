//go:build go1.24

package retrytest

import (
	"net/http"
	"time"
)

// A Step is how a server treats one request. The zero Step is Status(200).
type Step struct {
	ending     ending
	status     int // 0 stands for 200
	retryAfter string
	delay      time.Duration
	afterWork  bool
}

type ending int

const (
	answer ending = iota
	hang
	drop
)

// Status answers with the given status. A 2xx does the work first. Any other
// fails before the work, as a proxy would, and leaves no record of the key.
func Status(code int) Step { return Step{status: code} }

// Hang never answers. It ends when the client gives up or the server closes.
func Hang() Step { return Step{ending: hang} }

// Drop reads the request and closes the connection, or in HTTP/2 resets the
// stream, without doing the work.
func Drop() Step { return Step{ending: drop} }

// LoseReply does the work and then drops the connection.
func LoseReply() Step { return Drop().AfterWork() }

// AfterWork makes a failure come after the work is done. The failure's status
// is stored under the request's key, or 200 if there is none.
func (s Step) AfterWork() Step {
	s.afterWork = true
	return s
}

// RetryAfter adds a Retry-After header with any value, valid or not.
func (s Step) RetryAfter(value string) Step {
	s.retryAfter = value
	return s
}

// Slow makes the step take d. Work that has begun goes on if the client leaves.
func (s Step) Slow(d time.Duration) Step {
	s.delay = d
	return s
}

func (s Step) code() int {
	if s.status == 0 {
		return http.StatusOK
	}
	return s.status
}

func (s Step) works() bool {
	return s.afterWork || s.ending == answer && s.code()/100 == 2
}
