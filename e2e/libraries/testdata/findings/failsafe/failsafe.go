package failsafe

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/failsafehttp"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	"github.com/failsafe-go/failsafe-go/timeout"

	"example.com/libraries/api"
)

func defaults(url string) error {
	return failsafe.With(retrypolicy.NewWithDefaults[any]()).Run(func() error { return api.Fetch(url) }) // want fixeddelay
}

func jitterWithoutDelay(url string) error {
	policy := retrypolicy.NewBuilder[any]().WithJitter(time.Second).Build() // want fixeddelay
	return failsafe.With(policy).Run(func() error { return api.Fetch(url) })
}

var sound = retrypolicy.NewBuilder[any]().WithBackoff(time.Second, time.Minute).WithJitterFactor(0.5).OnRetry(nil).Build()

func shared(url string) error {
	return failsafe.With(sound).Run(func() error { return api.Fetch(url) })
}

func blind(url string) error {
	return failsafe.With(sound).Run(func() error { return api.Strict(url) }) // want retry4xx
}

func forEver() retrypolicy.RetryPolicy[any] {
	return retrypolicy.NewBuilder[any]().WithRandomDelay(time.Second, time.Minute).WithMaxRetries(-1).Build()
}

func endless(url string) error {
	policy := retrypolicy.NewBuilder[any]().WithRandomDelay(time.Second, time.Minute).WithMaxAttempts(-1).Build() // want unboundedloop
	return failsafe.With(policy).Run(func() error { return api.Fetch(url) })
}

func UntilCancelled(ctx context.Context, url string) error {
	return failsafe.With(forEver()).WithContext(ctx).RunWithExecution(func(e failsafe.Execution[any]) error {
		return api.FetchContext(e.Context(), url)
	})
}

func underTimeout(url string) error {
	return failsafe.With(timeout.New[any](time.Hour), forEver()).Run(func() error { return api.Fetch(url) })
}

func UnderCallersPolicy(outer failsafe.Policy[any], url string) error {
	return failsafe.With(outer).Compose(forEver()).Run(func() error { return api.Fetch(url) })
}

var errRejected = errors.New("rejected")

func aborts(url string) (int, error) {
	policy := retrypolicy.NewBuilder[int]().WithDelay(time.Second).WithJitter(time.Second).AbortOnErrors(errRejected).Build()
	return failsafe.With(policy).Get(func() (int, error) {
		resp, err := api.Client.Get(url)
		if err != nil {
			return 0, err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 400 {
			return 0, errRejected
		}
		return resp.StatusCode, nil
	})
}

func httpPolicy() retrypolicy.RetryPolicy[*http.Response] {
	return failsafehttp.NewRetryPolicyBuilder().WithBackoff(time.Second, time.Minute).WithJitterFactor(0.5).WithMaxDuration(time.Hour).Build()
}

func transport(url string) (*http.Response, error) {
	client := &http.Client{Transport: failsafehttp.NewRoundTripper(nil, httpPolicy())}
	return client.Post(url+"/orders", "text/plain", strings.NewReader("tea")) // want nokey notimeout
}

func timeoutPerAttempt(url string) (*http.Response, error) {
	client := &http.Client{Transport: failsafehttp.NewRoundTripper(nil, httpPolicy(), timeout.New[*http.Response](time.Second))}
	return client.Get(url)
}

func request(url, key string) (*http.Response, error) {
	req, _ := http.NewRequest(http.MethodPost, url+"/orders", strings.NewReader("tea"))
	req.Header.Set("Idempotency-Key", key)
	policy := failsafehttp.NewRetryPolicyBuilder().Build() // want fixeddelay retryafter
	return failsafehttp.NewRequest(req, api.Client, policy).Do()
}
