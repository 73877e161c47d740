package retrykit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// A call applies a policy to the attempts of one operation. Where its methods
// return a Reason, "" means to go on.
type call struct {
	policy  *Policy
	host    string
	request *http.Request   // nil for Do
	cancel  <-chan struct{} // the request's Cancel

	attempts int
	last     failure
	vigil    vigil
}

// A failure is the outcome of an attempt that did not succeed.
type failure struct {
	err    error
	status int           // 0 without a response
	asked  time.Duration // by Retry-After; 0 if nothing was
	final  Reason        // what rules out another attempt, whatever the policy
	effect effect
	local  bool // the fault lay in the caller's body, and says nothing about the host
}

// An effect is what became of a failed attempt at the server.
type effect int

const (
	mayBeApplied effect = iota
	mayBeRunning        // nobody saw the server finish
	unapplied
	keyInUse // refused, because a request with its key may still be running
)

func failureOf(err error) failure {
	if IsPermanent(err) {
		return failure{err: err, final: NotRetryable}
	}
	return failure{err: err}
}

// begin counts an attempt, if one may start.
func (c *call) begin(ctx context.Context) Reason {
	if reason := c.ended(ctx); reason != "" {
		return reason
	}
	if !c.policy.breaker.admit(c.host) {
		return CircuitOpen
	}
	if c.attempts == 0 {
		c.policy.budget.record(1, 0)
	}
	c.attempts++
	return ""
}

// countReplays charges the call for requests that net/http repeated by itself.
func (c *call) countReplays(n int) {
	if n > 0 {
		c.attempts += n
		c.policy.budget.record(0, n)
	}
}

func (c *call) succeed() {
	c.policy.budget.repay()
	c.policy.breaker.succeed(c.host)
}

// fail records f, and returns the wait before the next attempt or the reason to
// make none.
func (c *call) fail(ctx context.Context, f failure) (time.Duration, Reason) {
	c.last = f
	p := c.policy
	if c.ended(ctx) == Canceled {
		return 0, Canceled // which says nothing about the host
	}
	if f.final == NotRetryable {
		p.breaker.succeed(c.host) // the fault is the request's
		return 0, NotRetryable
	}
	open := false
	if f.effect == keyInUse {
		p.breaker.succeed(c.host)
	} else if !f.local {
		open = p.breaker.fail(c.host)
	}
	wait, free := c.vigil.extend(f.effect, c.nextWait(ctx), p.timeout)
	deadline, hasDeadline := ctx.Deadline()
	longest := p.maxWait
	if free && longest < defaultMaxWait {
		longest = defaultMaxWait // a short backoff must not give up on work that is about to succeed
	}
	switch {
	case c.ended(ctx) != "":
		return 0, c.ended(ctx)
	case f.final != "":
		return 0, f.final
	case c.attempts-c.vigil.polls >= p.attempts:
		return 0, OutOfAttempts
	case open:
		return 0, CircuitOpen
	case f.asked > longest:
		return 0, WaitTooLong
	case hasDeadline && wait >= time.Until(deadline):
		return 0, OutOfTime
	case !free && !p.budget.spend():
		return 0, OutOfBudget
	}
	return wait, ""
}

// nextWait spreads even the wait that a server asks for, lest all its callers
// return together. It only lengthens that wait.
func (c *call) nextWait(ctx context.Context) time.Duration {
	p, asked := c.policy, c.last.asked
	if asked <= 0 {
		return fullJitter(p.base, p.maxWait, c.attempts-1)
	}
	spread := (Jitter(asked) - asked) / 2
	if deadline, ok := ctx.Deadline(); ok && asked+2*spread >= time.Until(deadline) {
		return asked // the spread must not cost the retry
	}
	return asked + spread
}

// pause announces the retry, and waits for it.
func (c *call) pause(ctx context.Context, wait time.Duration) Reason {
	if hook := c.policy.hook; hook != nil {
		hook(Retry{Attempt: c.attempts, Wait: wait, Err: c.last.err, Status: c.last.status, Request: c.request})
	}
	c.await(ctx, nil, wait)
	return c.ended(ctx)
}

// await reports whether event comes within limit, and before the call ends.
func (c *call) await(ctx context.Context, event <-chan struct{}, limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-event:
		return true
	case <-timer.C:
	case <-ctx.Done():
	case <-c.cancel:
	}
	return false
}

// ended returns the reason for which the caller has ended the call, if it has.
func (c *call) ended(ctx context.Context) Reason {
	switch err := ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		return OutOfTime
	case err != nil:
		return Canceled
	}
	select {
	case <-c.cancel:
		// Client.Timeout closes the channel too, and may be ahead of the context.
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= 0 {
			return OutOfTime
		}
		return Canceled
	default:
		return ""
	}
}

func (c *call) giveUp(ctx context.Context, reason Reason) error {
	return &Error{Reason: reason, Attempts: c.attempts, Err: withCause(ctx, c.last.err)}
}

// withCause adds to err, which may be nil, the cause that ctx was ended with.
func withCause(ctx context.Context, err error) error {
	switch cause := context.Cause(ctx); {
	case cause == nil, cause == ctx.Err(), errors.Is(err, cause):
		return err
	case err == nil:
		return cause
	default:
		return fmt.Errorf("%w (%w)", err, cause)
	}
}
