//go:build go1.24

package retrytest

import (
	"fmt"
	"net/http"
	"sync"
	"time"
)

// An operation is what a request asks for, whatever its headers.
type operation struct{ method, target, body string }

type reply struct {
	status   int
	body     string
	replayed bool
}

func errorReply(status int, message string) reply {
	return reply{status: status, body: fmt.Sprintf("{\"error\":%q}\n", message)}
}

// A ledger does work at most once for each key that it remembers.
type ledger struct {
	ttl time.Duration

	mu      sync.Mutex
	work    int
	entries map[string]entry
}

type entry struct {
	operation operation
	running   bool
	reply     reply
	expires   time.Time
}

// run calls work, which returns a status, unless the key rules that out. With an
// empty key it always does.
func (l *ledger) run(key string, op operation, work func() int) reply {
	if known, ok := l.claim(key, op); ok {
		return known
	}
	status := work()

	l.mu.Lock()
	defer l.mu.Unlock()
	l.work++
	result := reply{status: status, body: fmt.Sprintf("{\"id\":%d}\n", l.work)}
	if key != "" {
		l.entries[key] = entry{operation: op, reply: result, expires: time.Now().Add(l.ttl)}
	}
	return result
}

// claim returns the reply for a known key, or else marks the key as running.
func (l *ledger) claim(key string, op operation) (_ reply, known bool) {
	if key == "" {
		return reply{}, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	e, ok := l.entries[key]
	switch {
	case !ok, !e.running && !time.Now().Before(e.expires):
		l.entries[key] = entry{operation: op, running: true}
		return reply{}, false
	case e.operation != op:
		return errorReply(http.StatusUnprocessableEntity, "the key was used for another request"), true
	case e.running:
		return errorReply(http.StatusConflict, "a request with this key is still running"), true
	}
	e.reply.replayed = true
	return e.reply, true
}

func (l *ledger) workDone() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.work
}
