package rpc

import (
	"context"

	"google.golang.org/grpc"

	"example.com/libraries/paypb"
)

type Shop struct{ payments paypb.PaymentsClient }

func Open(addr string) (*Shop, error) {
	conn, err := grpc.NewClient(addr)
	if err != nil {
		return nil, err
	}
	return &Shop{paypb.NewPaymentsClient(conn)}, nil
}

func (s *Shop) Pay(cents int64) (*paypb.Reply, error) {
	return s.payments.Pay(context.Background(), &paypb.Charge{Cents: cents})
}

func (s *Shop) PayEach(charges []*paypb.Charge) error {
	ctx := context.TODO()
	for _, charge := range charges {
		_, err := s.payments.Pay(ctx, charge)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Shop) PayTip() error { return s.pay(context.Background(), 100) }

// pay may be handed a later deadline than a fix would set.
func (s *Shop) pay(ctx context.Context, cents int64) error {
	_, err := s.payments.Pay(ctx, &paypb.Charge{Cents: cents}) // want notimeout
	return err
}
