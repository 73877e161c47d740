package frameworks

import (
	"context"
	"fmt"
	"time"

	"github.com/go-kit/kit/endpoint"
	"github.com/go-kit/kit/sd"
	"github.com/go-kit/kit/sd/lb"
	"github.com/google/uuid"
	"github.com/hibiken/asynq"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"example.com/libraries/api"
)

type refunder struct{}

func (refunder) ProcessTask(ctx context.Context, _ *asynq.Task) error {
	return charge(ctx, uuid.NewString()) // want keyinloop
}

func Tasks(mux *asynq.ServeMux, url string) {
	mux.Handle("refund", refunder{})
	mux.HandleFunc("charge", func(ctx context.Context, _ *asynq.Task) error {
		return api.Charge(ctx, url) // want nokey
	})
	mux.HandleFunc("keyed", func(ctx context.Context, _ *asynq.Task) error {
		id, _ := asynq.GetTaskID(ctx)
		return charge(ctx, id)
	})
	mux.Handle("once", asynq.HandlerFunc(func(ctx context.Context, _ *asynq.Task) error {
		if err := api.Charge(ctx, url); err != nil {
			return fmt.Errorf("%v: %w", err, asynq.SkipRetry)
		}
		return nil
	}))
}

func Balanced(url string) endpoint.Endpoint {
	pay := func(ctx context.Context, _ any) (any, error) {
		return nil, api.Charge(ctx, url) // want nokey retry4xx
	}
	return lb.Retry(3, time.Minute, lb.NewRoundRobin(sd.FixedEndpointer{pay})) // want fixeddelay
}

func Discovered(instances sd.Endpointer) endpoint.Endpoint {
	return lb.Retry(3, time.Minute, lb.NewRoundRobin(instances)) // want fixeddelay
}

func BalancedOnce(instances sd.Endpointer) endpoint.Endpoint {
	return lb.Retry(1, time.Minute, lb.NewRoundRobin(instances))
}

func DerivedContext(ctx workflow.Context, url string) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}})
	ctx, cancel := workflow.WithCancel(workflow.WithTaskQueue(ctx, "payments"))
	defer cancel()
	return workflow.ExecuteActivity(ctx, api.Charge, url).Get(ctx, nil)
}
