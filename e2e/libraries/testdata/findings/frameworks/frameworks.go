package frameworks

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/libraries/api"
)

func charge(ctx context.Context, key string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://pay.example/charges", nil)
	if err != nil {
		return err
	}
	req.Header.Set("Idempotency-Key", key)
	resp, err := api.Client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

type Activities struct{}

func (*Activities) Random(ctx context.Context) (string, error) {
	return "", charge(ctx, uuid.NewString()) // want keyinloop
}

func RandomOnce(ctx context.Context) error { return charge(ctx, uuid.NewString()) }

func FromInfo(ctx context.Context) error { return charge(ctx, activity.GetInfo(ctx).ActivityID) }

func Order(ctx workflow.Context, a *Activities, key string) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute})
	_ = workflow.ExecuteActivity(ctx, a.Random).Get(ctx, nil)
	_ = workflow.ExecuteActivity(ctx, FromInfo).Get(ctx, nil)
	_ = workflow.ExecuteActivity(ctx, charge, key).Get(ctx, nil)
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}})
	_ = workflow.ExecuteActivity(ctx, RandomOnce).Get(ctx, nil)
}

type random struct{}

func (*random) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	return reconcile.Result{}, charge(ctx, uuid.NewString()) // want keyinloop
}

type stored struct{ client.Client }

func (s *stored) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	var order corev1.ConfigMap
	if err := s.Get(ctx, req.NamespacedName, &order); err != nil {
		return reconcile.Result{}, err
	}
	if order.Namespace == "" {
		order.Namespace = uuid.NewString()
		if err := s.Update(ctx, &order); err != nil {
			return reconcile.Result{}, err
		}
	}
	return reconcile.Result{}, charge(ctx, order.Namespace)
}

func Setup(b *builder.Builder, c client.Client) {
	_ = b.Complete(&random{})
	_ = b.Complete(&stored{c})
}
