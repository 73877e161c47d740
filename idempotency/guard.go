package idempotency

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"time"
)

// A Guard lets the work for each scope and key run once. It is safe for
// concurrent use, and guards that share a [Store] act as one.
type Guard struct {
	config Config
}

// New returns a guard, or an error that names the setting which is wrong.
func New(config Config) (*Guard, error) {
	config = config.withDefaults()
	if err := config.validate(); err != nil {
		return nil, err
	}
	return &Guard{config}, nil
}

// A ticket admits one request or message: to a replay if it has a result, and
// else to a run.
type ticket struct {
	key      string
	claim    Claim
	sent     time.Time // when the claim left, so no later than its lease began
	tookOver bool
	result   *result
}

// errUnguarded tells the caller of admit to do the work with no run around it.
var errUnguarded = errors.New("idempotency: the work is not to be guarded")

// admit claims a key, and waits for a run of it that is in flight. The end of
// ctx cuts the wait short, but never a claim, which would be left with no run.
func (g *Guard) admit(ctx context.Context, key string, id, fingerprint [32]byte) (ticket, error) {
	if outer := runOf(ctx); outer != nil && outer.claim.ID == id && outer.Err() == nil {
		return ticket{}, errUnguarded // wrapped twice, it would wait for itself
	}
	t := ticket{key: key, claim: Claim{
		ID:          id,
		Fingerprint: fingerprint,
		Format:      format,
		Lease:       g.config.Lease,
		TTL:         g.config.TTL,
		TakeOver:    !g.config.RefuseTakeover,
	}}
	_, _ = rand.Read(t.claim.Token[:]) // it never fails

	deadline := time.Now().Add(g.config.Wait)
	for attempt := 0; ; attempt++ {
		t.sent = time.Now()
		record, err := g.claim(ctx, t.claim)
		if err != nil {
			g.report(ctx, "claiming", key, err)
			if g.config.FailOpen && attempt == 0 { // later, the key is known to be in use
				return ticket{}, errUnguarded
			}
			return ticket{}, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		err = t.read(record)
		if errors.Is(err, ErrUnavailable) {
			g.report(ctx, "reading", key, err)
		}
		if !errors.Is(err, ErrInFlight) || !pause(ctx, attempt, deadline) {
			return t, err
		}
	}
}

// read fills in the ticket from the store's answer, or says why it admits to nothing.
func (t *ticket) read(record Record) error {
	switch {
	case record.Format != format:
		return fmt.Errorf("%w: the record has format %d, and this version reads format %d", ErrUnavailable, record.Format, format)
	case record.Fingerprint != t.claim.Fingerprint:
		return ErrMismatch
	case len(record.Result) > 0:
		saved, ok := decode(record.Result)
		if !ok {
			return fmt.Errorf("%w: the record is damaged", ErrUnavailable)
		}
		t.result = &saved
		return nil
	case record.Token == t.claim.Token:
		t.tookOver = record.TookOver
		return nil
	case record.Lapsed && !t.claim.TakeOver:
		return ErrAbandoned
	}
	return ErrInFlight
}

// claim asks the store once. A claim that failed may have been made all the
// same, so it is withdrawn, in the background since the store may be hanging.
func (g *Guard) claim(ctx context.Context, c Claim) (Record, error) {
	storeCtx, cancel := g.storeContext(ctx)
	defer cancel()
	record, err := g.config.Store.Claim(storeCtx, c)
	if err != nil {
		go g.withdraw(ctx, c)
	}
	return record, err
}

func (g *Guard) withdraw(ctx context.Context, c Claim) {
	ctx, cancel := g.storeContext(ctx)
	defer cancel()
	_ = g.config.Store.Release(ctx, c) // the outage has been reported, and the lease will end
}

// storeTimeout bounds each call to the store.
const storeTimeout = 5 * time.Second

// storeContext returns the context for one call to the store, which outlives ctx.
func (g *Guard) storeContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := g.config.Store.(*memoryStore); ok {
		return ctx, func() {} // it never waits, and a timer would cost more than the call
	}
	return context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
}

func (g *Guard) report(ctx context.Context, doing, key string, err error) {
	g.config.OnError(context.WithoutCancel(ctx), fmt.Errorf("idempotency: %s key %q: %w", doing, key, err))
}

// pause waits before another call to the store, from about 5 ms after attempt 0
// up to about 300 ms. It reports false if the deadline has passed or ctx ends.
func pause(ctx context.Context, attempt int, deadline time.Time) bool {
	left := time.Until(deadline)
	if left <= 0 {
		return false
	}
	wait := 5 * time.Millisecond << min(attempt, 6)
	select {
	case <-time.After(min(wait/2+mathrand.N(wait), left)):
		return true
	case <-ctx.Done():
		return false
	}
}

// digest returns the SHA-256 of the fields and the body. Each is preceded by
// its length, so that no other list has the same bytes.
func digest(body []byte, fields ...string) (sum [32]byte) {
	head := make([]byte, 0, 512)
	for _, field := range fields {
		head = binary.BigEndian.AppendUint64(head, uint64(len(field)))
		head = append(head, field...)
	}
	head = binary.BigEndian.AppendUint64(head, uint64(len(body)))
	hash := sha256.New()
	hash.Write(head)
	hash.Write(body)
	hash.Sum(sum[:0])
	return sum
}
