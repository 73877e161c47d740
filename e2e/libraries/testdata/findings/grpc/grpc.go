package grpc

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	health "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"example.com/libraries/api"
	"example.com/libraries/paypb"
)

func NoDeadline(addr string) {
	conn, _ := grpc.NewClient(addr, grpc.WithUserAgent("shop"))
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), &paypb.Charge{}) // want notimeout
}

type shop struct{ payments paypb.PaymentsClient }

func newShop(addr string) (*shop, error) {
	conn, err := grpc.NewClient(addr)
	if err != nil {
		return nil, err
	}
	return &shop{paypb.NewPaymentsClient(conn)}, nil
}

func (s *shop) Pay() {
	_, _ = s.payments.Pay(context.TODO(), &paypb.Charge{}) // want notimeout
}

func UnreadStub(addr string) {
	conn, _ := grpc.NewClient(addr)
	_, _ = workflowservice.NewWorkflowServiceClient(conn).GetSystemInfo(context.Background(), nil) // want notimeout
}

func Stream(addr string) {
	conn, _ := grpc.NewClient(addr)
	_, _ = health.NewHealthClient(conn).Watch(context.Background(), nil)
}

func CallersConn(conn *grpc.ClientConn) {
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), &paypb.Charge{})
}

func CallersOptions(addr string, options ...grpc.DialOption) {
	conn, _ := grpc.NewClient(addr, options...)
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), &paypb.Charge{})
}

func bound(ctx context.Context, method string, in, out any, cc *grpc.ClientConn, invoker grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return invoker(ctx, method, in, out, cc, opts...)
}

func pass(ctx context.Context, method string, in, out any, cc *grpc.ClientConn, invoker grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	return invoker(ctx, method, in, out, cc, opts...)
}

func BoundByInterceptor(addr string) {
	conn, _ := grpc.NewClient(addr, grpc.WithChainUnaryInterceptor(pass, bound))
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), &paypb.Charge{})
}

func IdleInterceptor(addr string) {
	conn, _ := grpc.NewClient(addr, grpc.WithUnaryInterceptor(pass))
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), &paypb.Charge{}) // want notimeout
}

func BoundByConfig(addr string) {
	conn, _ := grpc.NewClient(addr, grpc.WithDefaultServiceConfig(`{"methodConfig":[{"name":[{"service":"pay.Payments"}],"timeout":"5s"}]}`))
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), &paypb.Charge{})
}

func ConfigOfAnother(addr string) {
	conn, _ := grpc.NewClient(addr, grpc.WithDefaultServiceConfig(`{"methodConfig":[{"name":[{"service":"pay.Refunds"}],"timeout":"5s"}]}`))
	_, _ = paypb.NewPaymentsClient(conn).Pay(context.Background(), &paypb.Charge{}) // want notimeout
}

const retrying = `{"methodConfig":[{"name":[{}],"retryPolicy":{"maxAttempts":4,"initialBackoff":"0.1s","maxBackoff":"1s",
	"backoffMultiplier":2,"retryableStatusCodes":["UNAVAILABLE"]}}]}`

func AroundConfig(ctx context.Context, addr string) (err error) {
	conn, _ := grpc.NewClient(addr, grpc.WithDefaultServiceConfig(retrying))
	for range 3 {
		if _, err = paypb.NewPaymentsClient(conn).Pay(ctx, &paypb.Charge{}); status.Code(err) != codes.Unavailable { // want nestedretry nokey
			break
		}
		api.Pause(ctx)
	}
	return err
}

func Blindly(ctx context.Context, c paypb.PaymentsClient) (err error) {
	for range 3 {
		if _, err = c.Pay(ctx, &paypb.Charge{}); err == nil { // want retry4xx nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func UntilServing(ctx context.Context, c health.HealthClient) (err error) {
	for range 3 {
		if _, err = c.Check(ctx, nil); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func transient(err error) bool {
	s, ok := status.FromError(err)
	if !ok {
		return false
	}
	switch s.Code() {
	case codes.Unavailable, codes.DeadlineExceeded, codes.ResourceExhausted:
		return true
	}
	return false
}

func KeyInField(ctx context.Context, c paypb.PaymentsClient) (err error) {
	for range 3 {
		if _, err = c.Pay(ctx, &paypb.Charge{IdempotencyKey: uuid.NewString()}); !transient(err) { // want keyinloop
			break
		}
		api.Pause(ctx)
	}
	return err
}

func KeyInMetadata(ctx context.Context, conn *grpc.ClientConn) (err error) {
	for range 3 {
		ctx := metadata.AppendToOutgoingContext(ctx, "idempotency-key", uuid.NewString()) // want keyinloop
		if _, err = paypb.NewPaymentsClient(conn).Pay(ctx, &paypb.Charge{}); !transient(err) {
			break
		}
		api.Pause(ctx)
	}
	return err
}

func KeyOnce(ctx context.Context, c paypb.PaymentsClient) (err error) {
	ctx = metadata.NewOutgoingContext(ctx, metadata.Pairs("idempotency-key", uuid.NewString()))
	for range 3 {
		if _, err = c.Pay(ctx, &paypb.Charge{}); !transient(err) {
			break
		}
		api.Pause(ctx)
	}
	return err
}

func ByCodeAlone(c paypb.PaymentsClient) error {
	for { // want unboundedloop
		if _, err := c.Pay(context.Background(), &paypb.Charge{}); status.Convert(err).Code() != codes.Unavailable { // want nokey
			return err
		}
		time.Sleep(time.Second) // want fixeddelay
	}
}

func Poll(ctx context.Context, conn *grpc.ClientConn) error {
	for {
		if reply, err := paypb.NewPaymentsClient(conn).Pay(ctx, &paypb.Charge{}); err != nil || reply.Done {
			return err
		}
		time.Sleep(time.Second)
	}
}

func Failover(ctx context.Context, addrs []string) (err error) {
	for _, addr := range addrs {
		conn, _ := grpc.NewClient(addr)
		if _, err = paypb.NewPaymentsClient(conn).Pay(ctx, &paypb.Charge{}); err == nil {
			break
		}
	}
	return err
}

func MiddlewareDefaults(ctx context.Context, addr string) {
	conn, _ := grpc.NewClient(addr, grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(retry.WithMax(3))))
	_, _ = paypb.NewPaymentsClient(conn).Pay(ctx, &paypb.Charge{})
}

func MiddlewareLinear(ctx context.Context, addr string) {
	again := retry.UnaryClientInterceptor(retry.WithMax(3), retry.WithBackoff(retry.BackoffLinear(time.Second))) // want fixeddelay
	conn, _ := grpc.NewClient(addr, grpc.WithUnaryInterceptor(again))
	_, _ = paypb.NewPaymentsClient(conn).Pay(ctx, &paypb.Charge{}) // want nokey
}

func MiddlewareByCall(ctx context.Context, addr string) {
	conn, _ := grpc.NewClient(addr, grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor()))
	_, _ = paypb.NewPaymentsClient(conn).Pay(ctx, &paypb.Charge{}, retry.WithMax(3), retry.WithCodes(codes.InvalidArgument)) // want retry4xx
}

func OwnInterceptor() grpc.UnaryClientInterceptor {
	return func(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoker grpc.UnaryInvoker, opts ...grpc.CallOption) (err error) {
		for range 3 {
			if err = invoker(ctx, method, req, reply, cc, opts...); err == nil { // want retry4xx
				return nil
			}
			time.Sleep(100 * time.Millisecond) // want fixeddelay
		}
		return err
	}
}

func AroundMiddleware(ctx context.Context, addr string) (err error) {
	conn, _ := grpc.NewClient(addr, grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(retry.WithMax(3))))
	c := paypb.NewPaymentsClient(conn)
	for range 4 {
		if _, err = c.Pay(ctx, &paypb.Charge{}); status.Code(err) != codes.Unavailable { // want nestedretry nokey
			return err
		}
		api.Pause(ctx)
	}
	return err
}
