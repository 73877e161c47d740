package rpc

import (
	"context"

	"github.com/cenkalti/backoff/v4"

	"example.com/libraries/paypb"
)

func (s *Shop) PayUntilItWorks(ctx context.Context, charge *paypb.Charge) error {
	return backoff.Retry(func() error {
		_, err := s.payments.Pay(ctx, charge)
		return err
	}, backoff.WithContext(backoff.NewExponentialBackOff(), ctx))
}
