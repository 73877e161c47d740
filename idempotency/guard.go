package idempotency

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"time"
)

// A Guard lets the work for each scope and key run once. It is safe for
// concurrent use, and guards with one [Store] and one service act as one.
type Guard struct {
	config Config
}

// New returns a guard, or an error that names the setting which is wrong. That
// may be a setting of the store, if it is a [Checker].
func New(config Config) (*Guard, error) {
	config = config.withDefaults()
	if err := config.validate(); err != nil {
		return nil, err
	}
	if checker, ok := config.Store.(Checker); ok {
		ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
		defer cancel()
		if err := checker.Check(ctx); err != nil {
			return nil, fmt.Errorf("idempotency: %w", err)
		}
	}
	return &Guard{config}, nil
}

// A ticket admits one request or message: to a replay if it has a result, and
// else to a run.
type ticket struct {
	scope, key string
	claim      Claim
	sent       time.Time // when the claim left, so no later than its lease began
	tookOver   bool
	result     *savedResult
}

// newTicket returns a ticket that has yet to be admitted. Its kind keeps the keys
// of requests and of messages apart.
func (g *Guard) newTicket(kind, scope, key string, fingerprint [32]byte) ticket {
	t := ticket{scope: scope, key: key, claim: g.newClaim(digest(nil, kind, scope, key))}
	t.claim.Fingerprint = fingerprint
	if g.config.Rerunnable {
		t.claim.State = StateRerunnable
	}
	return t
}

func (g *Guard) newClaim(id [32]byte) Claim {
	c := Claim{Service: g.config.Service, ID: id, Format: format, Lease: g.config.Lease, TTL: g.config.TTL}
	_, _ = rand.Read(c.Token[:]) // it never fails
	return c
}

// errUnguarded tells the caller of admit to do the work with no run around it.
var errUnguarded = errors.New("idempotency: the work is not to be guarded")

// admit claims a key, and waits for a run of it that is in flight. The end of
// ctx cuts the wait short, but never a claim, which would be left with no run.
//
// If the record has another fingerprint, alias says whether that stands for the
// same payload too. It may be nil.
func (g *Guard) admit(ctx context.Context, t *ticket, alias func(fingerprint [32]byte) bool) error {
	if outer := runOf(ctx); outer != nil && outer.holds(t.claim) {
		return errUnguarded // wrapped twice, it would wait for itself
	}
	var deadline time.Time
	for attempt := 0; ; attempt++ {
		t.sent = time.Now()
		if attempt == 0 {
			deadline = t.sent.Add(g.config.Wait)
		}
		record, err := g.claim(ctx, t.claim)
		if err != nil {
			g.report(ctx, "claiming", t.key, err)
			if g.config.FailOpen && attempt == 0 { // later, the key is known to be in use
				return errUnguarded
			}
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		switch err = t.read(record); {
		case errors.Is(err, ErrMismatch) && alias != nil && alias(record.Fingerprint):
			t.claim.Fingerprint = record.Fingerprint
			continue
		case errors.Is(err, ErrInFlight) && pause(ctx, attempt, deadline):
			continue
		case errors.Is(err, ErrUnavailable):
			g.report(ctx, "reading", t.key, err)
		case errors.Is(err, ErrAbandoned), errors.Is(err, ErrNoResult):
			g.reportUnknown(ctx, *t, "its run was cut short")
		case t.result != nil && record.State == StateUnknown && t.result.failed():
			g.reportUnknown(ctx, *t, "its run failed") // its server may have died before it could say so
		}
		return err
	}
}

// holds reports whether r is a live run of the key that c bids for.
func (r *run) holds(c Claim) bool {
	return r.claim.ID == c.ID && r.claim.Service == c.Service && r.Err() == nil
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
	case record.Lapsed && record.State == StateCommitted:
		return fmt.Errorf("%w: it was cut short", ErrNoResult)
	case record.Lapsed && record.State == StateUnknown && t.claim.State == StateUnknown:
		return ErrAbandoned
	}
	// A record that lapsed just after the claim failed is taken over by the next.
	return ErrInFlight
}

// claim asks the store once. A claim that failed may have been made all the
// same, so it is withdrawn, in the background since the store may be hanging.
func (g *Guard) claim(ctx context.Context, c Claim) (Record, error) {
	storeCtx, cancel := g.storeContext(ctx)
	defer cancel()
	record, err := g.config.Store.Claim(storeCtx, c)
	if err != nil {
		g.writeLater(ctx, 0, releasing, c, nil)
	}
	return record, err
}

func (g *Guard) report(ctx context.Context, doing, key string, err error) {
	g.config.OnError(context.WithoutCancel(ctx), fmt.Errorf("idempotency: %s key %q: %w", doing, key, err))
}

func (g *Guard) reportUnknown(ctx context.Context, t ticket, reason string) {
	err := &UnknownError{ID: hex.EncodeToString(t.claim.ID[:]), Scope: t.scope, Key: t.key, Reason: reason}
	g.config.OnError(context.WithoutCancel(ctx), err)
}
