package idempotency

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"net/http"
)

// Settle gives a key whose outcome was unknown the response that its repeats are
// to get, once a person or a job has found out what its run did. id is that of
// an [UnknownError]. For a key of [Guard.Do], the status is 200 and the body is
// the result.
//
// It returns [ErrNothingToSettle] if the key is in flight or has a known outcome.
func (g *Guard) Settle(ctx context.Context, id string, status int, header http.Header, body []byte) error {
	if status < 200 || status > 999 {
		return fmt.Errorf("idempotency: %d is no status of a response", status)
	}
	return g.settle(ctx, id, StateCommitted, encode(bytes.Clone(body), status, header, anyField))
}

// Reopen lets a key whose outcome was unknown run again, once it is known that
// its run did nothing, or what it did has been undone. The next run is told by
// [TookOver]. The id and the errors are as for [Guard.Settle].
func (g *Guard) Reopen(ctx context.Context, id string) error {
	return g.settle(ctx, id, StateRerunnable, nil)
}

func (g *Guard) settle(ctx context.Context, id string, state State, result []byte) error {
	sum, err := hex.DecodeString(id)
	if err != nil || len(sum) != len(Claim{}.ID) {
		return fmt.Errorf("idempotency: %q is not the ID of an UnknownError, which has 64 hexadecimal digits", id)
	}
	c := g.newClaim([32]byte(sum))
	c.State = state
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return g.config.Store.Settle(ctx, c, result)
}
