package main

import (
	"context"
	"log"
	"net"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	health "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

const serviceConfig = `{"methodConfig":[{"name":[{}],"retryPolicy":{"maxAttempts":9,"initialBackoff":"0.001s","maxBackoff":"0.001s",
	"backoffMultiplier":1,"retryableStatusCodes":["UNAVAILABLE"]}}]}`

func loopAroundGRPC(addr string) {
	conn, err := grpc.NewClient(addr, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultServiceConfig(serviceConfig))
	if err != nil {
		log.Fatal(err)
	}
	for range 3 {
		if _, err := health.NewHealthClient(conn).Check(context.Background(), &health.HealthCheckRequest{}); status.Code(err) != codes.Unavailable {
			return
		}
	}
}

func loopAroundAWS(url string) {
	quick := retry.NewStandard(func(o *retry.StandardOptions) { o.MaxBackoff = tick })
	client := sqs.New(sqs.Options{Region: "none", BaseEndpoint: aws.String(url), Credentials: aws.AnonymousCredentials{}, Retryer: quick})
	for range 2 {
		if _, err := client.ListQueues(context.Background(), &sqs.ListQueuesInput{}); err == nil {
			return
		}
	}
}

// grpcCalls returns how many calls a function makes to a gRPC server that is always unavailable.
func grpcCalls(run func(addr string)) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	var calls atomic.Int32
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(any, grpc.ServerStream) error {
		calls.Add(1)
		return status.Error(codes.Unavailable, "down")
	}))
	go server.Serve(listener)
	defer server.Stop()
	run(listener.Addr().String())
	return int(calls.Load())
}
