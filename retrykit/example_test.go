package retrykit_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func ExampleNewClient() {
	server := retrytest.NewServer(retrytest.Status(503), retrytest.Status(200))
	defer server.Close()

	client := retrykit.NewClient()
	resp, err := client.Get(server.URL)
	if err != nil {
		fmt.Println(err)
		return
	}
	_ = resp.Body.Close()
	fmt.Println(resp.Status, "after", len(server.Attempts()), "attempts")
	// Output: 200 OK after 2 attempts
}

// The server charges, and its reply is lost. The key makes the retry safe.
func ExampleWithAutoKey() {
	server := retrytest.NewServer(retrytest.LoseReply(), retrytest.Status(200))
	defer server.Close()

	client := retrykit.NewClient(retrykit.WithAutoKey())
	resp, err := client.Post(server.URL, "text/plain", strings.NewReader("100 EUR"))
	if err != nil {
		fmt.Println(err)
		return
	}
	_ = resp.Body.Close()
	fmt.Println(len(server.Attempts()), "attempts,", server.Work(), "charge")
	// Output: 2 attempts, 1 charge
}

func ExampleWhy() {
	server := retrytest.NewServer(retrytest.Status(503))
	defer server.Close()

	resp, err := retrykit.NewClient().Post(server.URL, "text/plain", strings.NewReader("100 EUR"))
	if err == nil {
		_ = resp.Body.Close()
	}
	fmt.Println(retrykit.Why(resp, err))
	// Output: the write has no idempotency key and may have been applied
}

func ExampleDo() {
	policy := retrykit.NewPolicy(
		retrykit.WithBackoff(10*time.Millisecond, time.Second),
		retrykit.WithHook(func(r retrykit.Retry) { fmt.Println("attempt", r.Attempt, "failed:", r.Err) }),
	)
	calls := 0
	balance, err := retrykit.Do(context.Background(), policy, func(context.Context) (int, error) {
		if calls++; calls == 1 {
			return 0, errors.New("connection reset")
		}
		return 42, nil
	})
	fmt.Println(balance, err)
	// Output:
	// attempt 1 failed: connection reset
	// 42 <nil>
}

// The small pieces make a loop written by hand safe.
func Example_byHand() {
	server := retrytest.NewServer(retrytest.LoseReply(), retrytest.Status(200))
	defer server.Close()

	pay := func(ctx context.Context, req *http.Request) error {
		client := retrykit.Keyed(retrykit.NewKey(), retrykit.Bounded(http.DefaultClient))
		for attempt := 0; ; attempt++ {
			resp, err := client.Do(retrykit.Rewound(req))
			if err == nil {
				_ = resp.Body.Close()
				if resp.StatusCode == http.StatusOK {
					return nil
				}
				err = errors.New(resp.Status)
				if retrykit.Hopeless(resp.StatusCode) {
					return err
				}
			}
			if attempt == 3 {
				return err
			}
			if err := retrykit.Sleep(ctx, retrykit.RetryAfter(resp, retrykit.Backoff(attempt))); err != nil {
				return err
			}
		}
	}

	ctx := context.Background()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader("100 EUR"))
	if err == nil {
		err = pay(ctx, req)
	}
	fmt.Println(err, server.Work())
	// Output: <nil> 1
}
