package bodyleak

import (
	"context"
	"io"
	"net/http"
	"time"
)

func discard(body io.ReadCloser) {
	io.Copy(io.Discard, io.LimitReader(body, 4096))
	body.Close()
}

func closesInAHelper(u string) error {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			continue
		}
		discard(resp.Body)
		if resp.StatusCode < 500 {
			return nil
		}
	}
	return errDown
}

func defersAHelper(u string) error {
	return retry(3, func() error {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		defer discard(resp.Body)
		if resp.StatusCode >= 500 {
			return errDown
		}
		return nil
	})
}

func defersUnderACap(u string, tries int) error {
	for i := 0; i < tries; i++ {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
	}
	return errDown
}

func defersInARecursion(u string, left int) error {
	resp, err := client.Get(u)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 && left > 0 {
		return defersInARecursion(u, left-1)
	}
	return nil
}

func cancelsEachAttempt(ctx context.Context, u string) error {
	for range 3 {
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		resp, err := send(attempt, u)
		cancel()
		if err == nil && resp.StatusCode == 200 {
			return nil
		}
	}
	return errDown
}

func head(u string) error {
	for range 3 {
		if resp, err := client.Head(u); err == nil && resp.StatusCode == 200 {
			return nil
		}
	}
	return errDown
}

func networkErrorsAlone(u string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = client.Get(u); err == nil {
			break
		}
	}
	return resp, err
}

type badStatus struct{ resp *http.Response }

func (b *badStatus) Error() string { return b.resp.Status }

func stored(u string) error {
	return retry(3, func() error {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		if resp.StatusCode >= 500 {
			return &badStatus{resp}
		}
		return resp.Body.Close()
	})
}

func HandedOn(u string, onRetry func(*http.Response)) error {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		if resp.StatusCode < 500 {
			return resp.Body.Close()
		}
		onRetry(resp)
	}
	return errDown
}

func closesAfterTheNextAttempt(u string) (last *http.Response, err error) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			return last, err
		}
		if last != nil {
			last.Body.Close()
		}
		if last = resp; resp.StatusCode < 500 {
			break
		}
	}
	return last, nil
}

func polls(u string) error {
	for {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		if resp.Header.Get("State") == "done" {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
}

func drainsInAGoroutine(u string) error {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		go func() { discard(resp.Body) }()
		if resp.StatusCode < 500 {
			return nil
		}
	}
	return errDown
}

func thrice(yield func() bool) {
	for n := 0; n < 3 && yield(); n++ {
		time.Sleep(time.Second)
	}
}

func defersInAnIteratorsLoop(u string) error {
	for range thrice {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
	}
	return errDown
}

// A Gate cancels all the requests in flight when one is throttled.
type Gate struct {
	Ctx    context.Context
	Cancel context.CancelFunc
	Shut   bool
}

func (g *Gate) Get(u string) (*http.Response, error) {
	resp, err := send(g.Ctx, u)
	if err != nil || resp.StatusCode != http.StatusTooManyRequests {
		return resp, err
	}
	if !g.Shut {
		g.Cancel()
	}
	time.Sleep(time.Second)
	return g.Get(u)
}

func closesAnyRealBody(u string) error {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			continue
		}
		if resp.Body != nil && resp.Body != http.NoBody {
			resp.Body.Close()
		}
		if resp.StatusCode < 500 {
			return nil
		}
	}
	return errDown
}
