package sdks

import (
	"context"
	"errors"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azqueue"
	"github.com/anthropics/anthropic-sdk-go"
	"github.com/google/go-github/v75/github"
	"github.com/google/uuid"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"google.golang.org/api/googleapi"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"

	"example.com/libraries/api"
)

func Azure(ctx context.Context, url string) (err error) {
	c, _ := azqueue.NewQueueClientWithNoCredential(url, nil)
	for range 3 {
		if _, err = c.GetProperties(ctx, nil); err == nil { // want nestedretry retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func AzureOnce(ctx context.Context, url string) (err error) {
	once := azcore.ClientOptions{Retry: policy.RetryOptions{MaxRetries: -1}}
	c, _ := azqueue.NewQueueClientWithNoCredential(url, &azqueue.ClientOptions{ClientOptions: once})
	for range 3 {
		_, err = c.EnqueueMessage(ctx, "a", nil) // want nokey
		var refusal *azcore.ResponseError
		if !errors.As(err, &refusal) || refusal.StatusCode < 500 {
			break
		}
		api.Pause(ctx)
	}
	return err
}

func Anthropic(ctx context.Context) (err error) {
	c := anthropic.NewClient()
	for range 3 {
		if _, err = c.Messages.New(ctx, anthropic.MessageNewParams{}); err == nil { // want nestedretry retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

type chat struct{ client openai.Client }

func newChat(key string) *chat { return &chat{openai.NewClient(option.WithAPIKey(key))} }

func (c *chat) Ask(ctx context.Context) (err error) {
	for range 3 {
		if _, err = c.client.Chat.Completions.New(ctx, openai.ChatCompletionNewParams{}); err == nil { // want nestedretry retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func OpenAIOnce(ctx context.Context) (err error) {
	c := openai.NewClient(option.WithMaxRetries(0))
	for range 3 {
		_, err = c.Models.Get(ctx, "a")
		var refusal *openai.Error
		if !errors.As(err, &refusal) || refusal.StatusCode != 429 && refusal.StatusCode < 500 {
			break
		}
		api.Pause(ctx)
	}
	return err
}

func GitHubHangs(token string) {
	_, _, _ = github.NewClient(nil).WithAuthToken(token).Users.Get(context.Background(), "a") // want notimeout
	_, _, _ = github.NewClient(api.Client).Users.Get(context.Background(), "a")
}

func GitHubByStatus(ctx context.Context, c *github.Client) error {
	for attempt := 0; ; attempt++ {
		_, resp, err := c.Issues.Create(ctx, "a", "b", nil) // want nokey
		if err == nil || attempt == 3 || resp != nil && resp.StatusCode < 500 {
			return err
		}
		api.Pause(ctx)
	}
}

func GitHubRateLimit(ctx context.Context, c *github.Client) (err error) {
	for range 3 {
		_, _, err = c.Issues.Create(ctx, "a", "b", nil)
		var limit *github.RateLimitError
		if !errors.As(err, &limit) {
			break
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(limit.Rate.Reset.Time)):
		}
	}
	return err
}

type googleCall interface {
	Do(...googleapi.CallOption) (*struct{}, error)
}

func Google(ctx context.Context, call googleCall) (err error) {
	for range 3 {
		if _, err = call.Do(); err == nil { // want retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Kubernetes(ctx context.Context, c dynamic.ResourceInterface) {
	get := func() error {
		_, err := c.Get(ctx, "a", metav1.GetOptions{})
		return err
	}
	_ = retry.RetryOnConflict(retry.DefaultRetry, get)
	_ = retry.OnError(retry.DefaultBackoff, apierrors.IsNotFound, get)
	_ = retry.OnError(retry.DefaultBackoff, func(err error) bool { return !apierrors.IsNotFound(err) }, func() error {
		return c.Delete(ctx, "a", metav1.DeleteOptions{}) // want retry4xx
	})
}

func OpenAIKey(ctx context.Context) (err error) {
	c := openai.NewClient(option.WithMaxRetries(0))
	for range 3 {
		_, err = c.Batches.New(ctx, openai.BatchNewParams{}, option.WithHeader("Idempotency-Key", uuid.NewString())) // want retry4xx keyinloop
		if err == nil {
			return err
		}
		api.Pause(ctx)
	}
	return err
}

func GitHubAccepted(ctx context.Context, c *github.Client) error {
	for {
		_, _, err := c.Repositories.ListContributorsStats(ctx, "a", "b")
		if _, ok := err.(*github.AcceptedError); !ok {
			return err
		}
		time.Sleep(time.Second)
	}
}

func UntilItAppears(ctx context.Context, c dynamic.ResourceInterface) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		_, err := c.Get(ctx, "a", metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return err == nil, err
	})
}

func GoogleThrottled(ctx context.Context, call googleCall) (err error) {
	for range 3 {
		_, err = call.Do()
		if refusal, ok := errors.AsType[*googleapi.Error](err); !ok || refusal.Code != 403 {
			break
		}
		api.Pause(ctx)
	}
	return err
}

type fetcher struct{ fetch func() error }

func FetchThroughField(ctx context.Context, call googleCall) error {
	f := &fetcher{fetch: func() error {
		_, err := call.Do() // want retry4xx
		return err
	}}
	return f.retry(ctx)
}

func (f *fetcher) retry(ctx context.Context) error {
	return wait.ExponentialBackoffWithContext(ctx, retry.DefaultBackoff, func(context.Context) (bool, error) {
		return f.fetch() == nil, nil
	})
}
