package retrykit

import (
	"net/http"
	"time"
)

const (
	defaultAttempts = 4
	defaultTimeout  = 30 * time.Second
)

// A Policy holds the settings, the budget and the breaker that calls to [Do]
// share. Make one for each dependency with [NewPolicy], and keep it. It is safe
// for concurrent use.
type Policy struct {
	attempts      int
	base, maxWait time.Duration
	timeout       time.Duration
	autoKey       bool
	budget        *budget  // nil if off
	breaker       *breaker // nil if off
	hook          func(Retry)
}

// NewPolicy returns the default policy, changed by the options.
func NewPolicy(options ...Option) *Policy {
	p := &Policy{
		attempts: defaultAttempts,
		base:     defaultBase,
		maxWait:  defaultMaxWait,
		timeout:  defaultTimeout,
		budget:   &budget{percent: defaultBudgetPercent, floor: defaultBudgetFloor},
	}
	for _, option := range options {
		option(p)
	}
	return p
}

// An Option changes one default of a client, a transport or a [Policy].
type Option func(*Policy)

// WithAttempts limits a call to n attempts, the first included. The default is
// 4. No value means for ever: less than 1 counts as 1. Those that only learn
// that an earlier one is still running do not count; see [NewTransport].
func WithAttempts(n int) Option {
	return func(p *Policy) { p.attempts = n }
}

// WithBackoff sets the bound of the first wait, which then doubles, and the cap
// on that bound. A call that Retry-After asks to wait longer than the cap ends
// with [WaitTooLong]. The defaults are 500 ms and 30 s. A value that is not
// positive is ignored.
func WithBackoff(base, maxWait time.Duration) Option {
	return func(p *Policy) {
		if base > 0 {
			p.base = base
		}
		if maxWait > 0 {
			p.maxWait = maxWait
		}
	}
}

// WithTimeout sets how long an HTTP attempt may go without progress, and how
// long an attempt of [Do] may take. The default is 30 s. A value that is not
// positive is ignored.
func WithTimeout(d time.Duration) Option {
	return func(p *Policy) {
		if d > 0 {
			p.timeout = d
		}
	}
}

// WithAutoKey gives each POST or PATCH that has no key an Idempotency-Key of its
// own, so that it is retried like any other request. Use it only with servers
// that honour the header: any other may do the work twice. A redirect to
// another host gets no key, and so is not repeated.
func WithAutoKey() Option {
	return func(p *Policy) { p.autoKey = true }
}

// WithBudget limits the retries in the last ten seconds to percent of the calls
// in that time, or to floor if that is more. The floor, once used, comes back
// only after a success. The defaults are 10 and 10.
func WithBudget(percent, floor int) Option {
	return func(p *Policy) { p.budget = &budget{percent: percent, floor: floor} }
}

// WithoutBudget turns the retry budget off.
func WithoutBudget() Option {
	return func(p *Policy) { p.budget = nil }
}

// WithBreaker adds a circuit breaker for each host, or one for all calls to [Do].
// It opens after the given number of retryable failures in a row, and calls
// then fail at once with [CircuitOpen]. After each cooldown it lets one attempt
// through, and closes if that succeeds.
func WithBreaker(failures int, cooldown time.Duration) Option {
	return func(p *Policy) {
		p.breaker = &breaker{threshold: failures, cooldown: cooldown, circuits: map[string]circuit{}}
	}
}

// WithHook calls hook before the wait for each retry, on the caller's goroutine.
func WithHook(hook func(Retry)) Option {
	return func(p *Policy) { p.hook = hook }
}

// A Retry describes a failed attempt that is about to be followed by another.
type Retry struct {
	Attempt int           // the attempt that failed, counted from 1
	Wait    time.Duration // the time until the next
	Err     error         // what went wrong; never nil
	Status  int           // the response's status, or 0 if there was none
	Request *http.Request // nil for Do; not to be changed
}
