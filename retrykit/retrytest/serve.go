//go:build go1.24

package retrytest

import (
	"io"
	"net/http"
	"strings"
	"time"
)

func (s *Server) serve(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(req.Body)
	op := operation{req.Method, req.URL.RequestURI(), string(body)}
	key := req.Header.Get("Idempotency-Key")
	conn, _ := req.Context().Value(connKey{}).(int)
	step := s.record(op, Attempt{
		Method: op.method, Target: op.target, Proto: req.Proto, Header: req.Header.Clone(),
		Key: key, Body: op.body, BodyErr: err, Conn: conn,
	})
	if err != nil {
		errorReply(http.StatusBadRequest, err.Error()).write(w)
		return
	}

	result := s.perform(step, key, op)
	switch step.ending {
	case answer:
		if step.retryAfter != "" {
			w.Header().Set("Retry-After", step.retryAfter)
		}
		result.write(w)
	case hang:
		<-req.Context().Done()
		panic(http.ErrAbortHandler)
	case drop:
		panic(http.ErrAbortHandler) // net/http's way to break off without a word
	}
}

// record notes an attempt, and returns the step of the script that is its due.
func (s *Server) record(op operation, attempt Attempt) Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	attempt.Time = time.Now()
	s.attempts = append(s.attempts, attempt)
	if !s.config.PerOperation {
		op = operation{}
	}
	s.progress[op]++
	return s.script[min(s.progress[op], len(s.script))-1]
}

// perform takes the step's time and does its work, if any.
func (s *Server) perform(step Step, key string, op operation) reply {
	if !step.works() {
		s.wait(step.delay)
		return errorReply(step.code(), http.StatusText(step.code()))
	}
	if s.config.IgnoreKeys {
		key = ""
	}
	// The IETF draft quotes a key, and the payment APIs do not.
	return s.ledger.run(strings.Trim(key, `"`), op, func() int {
		s.wait(step.delay)
		return step.code()
	})
}

func (s *Server) wait(d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-s.closing.Done():
	}
}

func (r reply) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if r.replayed {
		w.Header().Set("Idempotency-Replay", "true")
	}
	w.WriteHeader(r.status)
	_, _ = io.WriteString(w, r.body) // the client is free to have left
}
