package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func newKitProject(t *testing.T, body string) *clitest.Project {
	p := newProject(t, "-- go.mod --\nmodule shop\n\ngo 1.22\n")
	require.Zero(t, p.Run("init").Exit)
	p.Write("a.go", `package a

import (
	"context"
	"errors"
	"net/http"
	"time"

	"shop/internal/retrykit"
)

func post(ctx context.Context, client *http.Client, url string) error {
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, nil)
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch {
	case retrykit.Hopeless(resp.StatusCode):
		return retrykit.Permanent(errors.New(resp.Status))
	case resp.StatusCode != http.StatusOK:
		return errors.New(resp.Status)
	}
	return nil
}

func Pay(url string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
`+body+`
}
`)
	return p
}

func TestRightUsesOfRetrykitAreClean(t *testing.T) {
	for name, body := range map[string]string{
		"client":   `return post(ctx, retrykit.NewClient(), url)`,
		"auto key": `return post(ctx, retrykit.NewClient(retrykit.WithAutoKey(), retrykit.WithBackoff(time.Second, time.Second)), url)`,
		"do": `client := retrykit.Keyed(retrykit.NewKey(), nil)
			_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) { return 0, post(ctx, client, url) })
			return err`,
		"do ends an open response": `_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) {
				req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
				resp, err := http.DefaultClient.Do(req)
				if err == nil && resp.StatusCode >= 500 {
					err = errors.New(resp.Status)
				}
				return 0, err
			})
			return err`,
		"pieces": `key := retrykit.NewKey()
			for i := 0; ; i++ {
				err := post(context.TODO(), retrykit.Keyed(key, retrykit.Bounded(nil)), url)
				if err == nil || retrykit.IsPermanent(err) || i == 3 || retrykit.Sleep(ctx, retrykit.Backoff(i)) != nil {
					return err
				}
			}`,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, clitest.Outcome{}, newKitProject(t, body).Run("./..."))
		})
	}
}

func TestWrongUsesOfRetrykitAreFound(t *testing.T) {
	for want, body := range map[string]string{
		`\(nokey\)`: `_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) { return 0, post(ctx, http.DefaultClient, url) })
			return err`,
		`\(keyinloop\)`: `_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) {
				return 0, post(ctx, retrykit.Keyed(retrykit.NewKey(), nil), url)
			})
			return err`,
		`3 x 5 = 15 requests.*\(nestedretry\)`: `client := retrykit.Keyed(retrykit.NewKey(), retrykit.NewClient(retrykit.WithAttempts(5)))
			_, err := retrykit.Do(ctx, retrykit.NewPolicy(retrykit.WithAttempts(3)), func(ctx context.Context) (int, error) {
				return 0, post(ctx, client, url)
			})
			return err`,
	} {
		t.Run(want, func(t *testing.T) {
			lines := newKitProject(t, body).Run("./...").Lines()
			require.Len(t, lines, 1)
			assert.Regexp(t, want, lines[0])
		})
	}
}
