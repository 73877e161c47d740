package idempotency

import "runtime"

// inTimeoutMessage reports whether its caller is writing the message of an
// [http.TimeoutHandler] that has run out of time.
//
// That comes with a 503, which would free the key while the handler goes on in
// another goroutine. Nothing in the response tells it from a handler's own 503, and
// the TimeoutHandler may lie behind any router, so only the stack shows it.
func inTimeoutMessage() bool {
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(2, stack[:])])
	for callee, more := "", true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "net/http.(*timeoutHandler).ServeHTTP" {
			return callee == "io.WriteString" // it passes on a response that came in time with Write
		}
		callee = frame.Function
	}
	return false
}
