package connect

import (
	"context"
	"errors"
	"net/http"
	"time"

	"connectrpc.com/connect"
	"github.com/google/uuid"

	"example.com/libraries/api"
	"example.com/libraries/paypb"
)

func Hangs(url string, in *paypb.Charge) {
	client := paypb.NewPaymentsConnectClient(http.DefaultClient, url, connect.WithGRPC())
	_, _ = client.Pay(context.Background(), connect.NewRequest(in)) // want notimeout
}

func Bounded(url string, in *paypb.Charge, interceptor connect.Interceptor) {
	_, _ = paypb.NewPaymentsConnectClient(api.Client, url).Pay(context.Background(), connect.NewRequest(in))
	_, _ = paypb.NewPaymentsConnectClient(http.DefaultClient, url, connect.WithInterceptors(interceptor)).Pay(context.Background(), connect.NewRequest(in))
}

func Forever(client paypb.PaymentsConnectClient, in *paypb.Charge) error {
	for { // want unboundedloop
		if _, err := client.Pay(context.Background(), connect.NewRequest(in)); connect.CodeOf(err) != connect.CodeUnavailable {
			return err
		}
		time.Sleep(time.Second) // want fixeddelay
	}
}

func Blind(ctx context.Context, url string) error {
	client := paypb.NewPaymentsConnectClient(api.Client, url)
	return api.Thrice(ctx, func() error {
		_, err := client.Pay(ctx, connect.NewRequest(&paypb.Charge{Cents: 1})) // want nokey retry4xx
		return err
	})
}

func transient(err error) bool {
	var failure *connect.Error
	return errors.As(err, &failure) && failure.Code() == connect.CodeUnavailable
}

func KeyInHeader(ctx context.Context, client paypb.PaymentsConnectClient) (err error) {
	for range 3 {
		req := connect.NewRequest(&paypb.Charge{Cents: 1})
		req.Header().Set("Idempotency-Key", uuid.NewString()) // want keyinloop
		if _, err = client.Pay(ctx, req); !transient(err) {
			break
		}
		api.Pause(ctx)
	}
	return err
}

func Sound(ctx context.Context, client paypb.PaymentsConnectClient) (err error) {
	in := &paypb.Charge{Cents: 1, IdempotencyKey: uuid.NewString()}
	for range 3 {
		if _, err = client.Pay(ctx, connect.NewRequest(in)); !transient(err) {
			break
		}
		api.Pause(ctx)
	}
	return err
}
