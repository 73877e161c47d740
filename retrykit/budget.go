package retrykit

import (
	"sync"
	"time"
)

const (
	defaultBudgetPercent = 10
	defaultBudgetFloor   = 10
	budgetSeconds        = 10
)

// A budget keeps retries to a share of recent calls, so that an outage does not
// multiply the load. Up to floor retries can be borrowed beyond that share, and
// only a success repays them, so a long outage cannot use the floor again and
// again. A nil budget allows everything.
type budget struct {
	percent, floor int

	mu       sync.Mutex
	window   [budgetSeconds]tally
	borrowed int
}

// A tally counts what happened in one second.
type tally struct {
	second         int64
	calls, retries int
}

// record counts calls, and retries that were made without asking.
func (b *budget) record(calls, retries int) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := b.current()
	now.calls += calls
	now.retries += retries
}

// spend takes one retry from the budget, and reports whether there was one.
func (b *budget) spend() bool {
	if b == nil {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := b.current()
	calls, retries := 0, 1
	for _, t := range b.window {
		if age := now.second - t.second; age >= 0 && age < budgetSeconds {
			calls += t.calls
			retries += t.retries
		}
	}
	if retries*100 > calls*b.percent {
		if retries > b.floor || b.borrowed >= b.floor {
			return false
		}
		b.borrowed++
	}
	now.retries++
	return true
}

func (b *budget) repay() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.borrowed = 0
}

func (b *budget) current() *tally {
	second := time.Now().Unix()
	t := &b.window[uint64(second)%budgetSeconds]
	if t.second != second {
		*t = tally{second: second}
	}
	return t
}
