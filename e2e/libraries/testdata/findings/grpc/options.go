package grpc

import (
	"context"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"google.golang.org/grpc"

	"example.com/libraries/paypb"
)

func limited(ctx context.Context, method string, in, out any, cc *grpc.ClientConn, next grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return next(ctx, method, in, out, cc, opts...)
}

func passedOn(ctx context.Context, method string, in, out any, cc *grpc.ClientConn, next grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	return next(ctx, method, in, out, cc, opts...)
}

func LastWins(addr string, in *paypb.Charge) {
	conn, _ := grpc.NewClient(addr, grpc.WithUnaryInterceptor(limited), grpc.WithUnaryInterceptor(passedOn))
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), in) // want notimeout
}

func ChainsAddUp(addr string, in *paypb.Charge) {
	conn, _ := grpc.NewClient(addr, grpc.WithChainUnaryInterceptor(limited), grpc.WithChainUnaryInterceptor(passedOn))
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), in)
}

func DefaultOptions(ctx context.Context, addr string, in *paypb.Charge) {
	defaults := grpc.WithDefaultCallOptions(retry.WithMax(5), retry.WithBackoff(retry.BackoffLinear(time.Second)))
	conn, _ := grpc.NewClient(addr, defaults, grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor())) // want fixeddelay
	_, _ = paypb.NewPaymentsClient(conn).Pay(ctx, in)
}

func optionsFor(agent string, wait bool) (options []grpc.DialOption) {
	if agent != "" {
		options = append(options, grpc.WithUserAgent(agent))
	}
	if wait {
		options = append(options, grpc.WithDefaultCallOptions(grpc.WaitForReady(true)))
	}
	return options
}

func OptionalOptions(addr, agent string, wait bool, in *paypb.Charge) {
	conn, _ := grpc.NewClient(addr, optionsFor(agent, wait)...)
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), in) // want notimeout
}

func OptionalBound(addr, agent string, wait, bound bool, in *paypb.Charge) {
	options := optionsFor(agent, wait)
	if bound {
		options = append(options, grpc.WithUnaryInterceptor(limited))
	}
	conn, _ := grpc.NewClient(addr, options...)
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), in)
}

func MoreOptions(addr, agent string, wait bool, in *paypb.Charge, more ...grpc.DialOption) {
	conn, _ := grpc.NewClient(addr, append(optionsFor(agent, wait), more...)...)
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), in)
}
