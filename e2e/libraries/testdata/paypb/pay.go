// Package paypb has the shape of a generated gRPC stub.
package paypb

import (
	"context"

	"google.golang.org/grpc"
)

type Charge struct {
	Cents          int64
	IdempotencyKey string
}

type Reply struct{ Done bool }

type PaymentsClient interface {
	Pay(ctx context.Context, in *Charge, opts ...grpc.CallOption) (*Reply, error)
}

type paymentsClient struct{ cc grpc.ClientConnInterface }

func NewPaymentsClient(cc grpc.ClientConnInterface) PaymentsClient { return &paymentsClient{cc} }

func (c *paymentsClient) Pay(ctx context.Context, in *Charge, opts ...grpc.CallOption) (*Reply, error) {
	out := new(Reply)
	err := c.cc.Invoke(ctx, "/pay.Payments/Pay", in, out, append([]grpc.CallOption{grpc.StaticMethod()}, opts...)...)
	if err != nil {
		return nil, err
	}
	return out, nil
}
