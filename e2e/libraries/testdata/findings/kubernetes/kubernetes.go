package kubernetes

import (
	"context"
	"encoding/json"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"example.com/libraries/api"
)

func jittered(url string) error {
	b := wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.5, Steps: 4}
	return wait.ExponentialBackoff(b, func() (bool, error) { return api.Fetch(url) == nil, nil })
}

var steady = wait.Backoff{Duration: time.Second, Factor: 2, Steps: 4}

func notJittered(url string) error {
	return wait.ExponentialBackoff(steady, func() (bool, error) { return api.Fetch(url) == nil, nil }) // want fixeddelay
}

func anyErrorStops(url string) error {
	return wait.ExponentialBackoff(steady, func() (bool, error) { return true, api.Strict(url) })
}

func CallersBackoff(ctx context.Context, b wait.Backoff, url string) error {
	return wait.ExponentialBackoffWithContext(ctx, b, func(ctx context.Context) (bool, error) { return api.FetchContext(ctx, url) == nil, nil })
}

func retryByPolling(url string) error {
	return wait.PollImmediate(time.Second, 0, func() (bool, error) { return api.Fetch(url) == nil, nil }) // want fixeddelay unboundedloop
}

func AwaitJob(ctx context.Context, url string) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(context.Context) (bool, error) {
		resp, err := api.Client.Get(url)
		if err != nil {
			return false, nil
		}
		defer resp.Body.Close()
		var job struct{ State string }
		if err := json.NewDecoder(resp.Body).Decode(&job); err != nil {
			return false, err
		}
		return job.State == "done", nil
	})
}

type Pods interface {
	Get(ctx context.Context, name string) (*Pod, error)
	Update(ctx context.Context, pod *Pod) error
}

type Pod struct{ Ready bool }

func AwaitReady(ctx context.Context, pods Pods, name string) error {
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		pod, err := pods.Get(ctx, name)
		if err != nil {
			return false, nil
		}
		return pod.Ready, nil
	})
}

func AwaitCreation(ctx context.Context, pods Pods, name string) error {
	return wait.PollInfinite(time.Second, func() (bool, error) {
		_, err := pods.Get(ctx, name)
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return err == nil, err
	})
}

func AwaitDeletion(ctx context.Context, pods Pods, name string) error {
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		_, err := pods.Get(ctx, name)
		return apierrors.IsNotFound(err), nil
	})
}

func worker(url string, stop <-chan struct{}) {
	wait.Until(func() { _ = api.Fetch(url) }, time.Second, stop)
}

func jitterByHand(url string) (err error) {
	for range 3 {
		if err = api.Fetch(url); err == nil {
			break
		}
		time.Sleep(wait.Jitter(time.Second, 0.5))
	}
	return err
}

func OnConflict(ctx context.Context, pods Pods, pod *Pod) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error { return pods.Update(ctx, pod) })
}

func always(error) bool { return true }

func onAnyError(url string) error {
	return retry.OnError(retry.DefaultBackoff, always, func() error { return api.Strict(url) }) // want retry4xx
}

func ownBackoff(url string) error {
	return retry.OnError(steady, always, func() error { return api.Fetch(url) }) // want fixeddelay
}
