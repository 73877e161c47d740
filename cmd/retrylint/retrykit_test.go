package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// lintUses lints a package for each body, by its name, beside a copy of retrykit.
func lintUses(t *testing.T, bodies map[string]string) clitest.Outcome {
	p := newProject(t, module)
	require.Zero(t, p.Run("init").Exit)
	for name, body := range bodies {
		p.Write("uses/"+name+"/a.go", kitUser+body+"\n}\n")
	}
	return p.Run("./uses/...")
}

const kitUser = `package a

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
`

func TestRightUsesOfRetrykitAreClean(t *testing.T) {
	assert.Equal(t, clitest.Outcome{}, lintUses(t, map[string]string{
		"client":  `return post(ctx, retrykit.NewClient(), url)`,
		"autokey": `return post(ctx, retrykit.NewClient(retrykit.WithAutoKey(), retrykit.WithBackoff(time.Second, time.Second)), url)`,
		"do": `client := retrykit.Keyed(retrykit.NewKey(), nil)
			_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) { return 0, post(ctx, client, url) })
			return err`,
		"doclosing": `_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) {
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
	}))
}

func TestWrongUsesOfRetrykitAreFound(t *testing.T) {
	lines := lintUses(t, map[string]string{
		"a": `_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) { return 0, post(ctx, http.DefaultClient, url) })
			return err`,
		"b": `_, err := retrykit.Do(ctx, nil, func(ctx context.Context) (int, error) {
				return 0, post(ctx, retrykit.Keyed(retrykit.NewKey(), nil), url)
			})
			return err`,
		"c": `client := retrykit.Keyed(retrykit.NewKey(), retrykit.NewClient(retrykit.WithAttempts(5)))
			_, err := retrykit.Do(ctx, retrykit.NewPolicy(retrykit.WithAttempts(3)), func(ctx context.Context) (int, error) {
				return 0, post(ctx, client, url)
			})
			return err`,
	}).Lines()
	require.Len(t, lines, 3)
	for i, want := range []string{`\(nokey\)`, `\(keyinloop\)`, `3 x 5 = 15 requests.*\(nestedretry\)`} {
		assert.Regexp(t, want, lines[i])
	}
}
