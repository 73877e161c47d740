package paypb

import (
	"context"
	"strings"

	"connectrpc.com/connect"
)

type PaymentsConnectClient interface {
	Pay(context.Context, *connect.Request[Charge]) (*connect.Response[Reply], error)
}

type paymentsConnectClient struct {
	pay *connect.Client[Charge, Reply]
}

func NewPaymentsConnectClient(client connect.HTTPClient, base string, opts ...connect.ClientOption) PaymentsConnectClient {
	base = strings.TrimRight(base, "/")
	return &paymentsConnectClient{
		pay: connect.NewClient[Charge, Reply](client, base+"/pay.Payments/Pay", connect.WithSchema(nil), connect.WithClientOptions(opts...)),
	}
}

func (c *paymentsConnectClient) Pay(ctx context.Context, req *connect.Request[Charge]) (*connect.Response[Reply], error) {
	return c.pay.CallUnary(ctx, req)
}
