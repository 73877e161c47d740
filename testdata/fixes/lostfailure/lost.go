package lostfailure

import (
	"context"
	"net/http"
	"time"
)

func shadowed(url string) (err error) {
	for range 3 {
		err := touch(url)
		if err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

func nilAfterTheLoop(url string) error {
	for range 3 {
		if err := touch(url); err != nil {
			time.Sleep(pause())
			continue
		}
		break
	}
	return nil
}

func statusSetsNoError(url string) error {
	var (
		resp *http.Response
		err  error
	)
	for range 3 {
		if resp, err = client.Get(url); err == nil {
			resp.Body.Close()
			if resp.StatusCode < 500 {
				return nil
			}
		}
		time.Sleep(pause())
	}
	return err
}

func throttlingIsForgotten(url string) error {
	var last error
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			last = err
			time.Sleep(pause())
			continue
		}
		resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
		time.Sleep(pause())
	}
	return last
}

func shadowedWithAResponse(url string) error {
	var err error
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			time.Sleep(pause())
			continue
		}
		resp.Body.Close()
		if resp.StatusCode < 500 {
			break
		}
		time.Sleep(pause())
	}
	return err
}

// It also leaks, retries a 404 and has no jitter, so other fixes edit it too.
func everythingWrong(url string) error {
	for range 3 {
		resp, err := client.Get(url)
		if err == nil && resp.StatusCode == http.StatusOK {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
	return nil
}

func outOfTime(url string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	for {
		err := ping(ctx, url)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause()):
		}
	}
}

func byRecursion(url string, left int) error {
	if left == 0 {
		return nil // no fix
	}
	if touch(url) != nil {
		time.Sleep(pause())
		return byRecursion(url, left-1)
	}
	return nil
}

func byAFlag(url string) error {
	for n, done := 0, false; !done && n < 3; n++ {
		done = touch(url) == nil
		time.Sleep(pause())
	}
	return nil // no fix
}

func doneElsewhere(url string, done func() bool) error {
	for range 3 {
		if done() {
			break
		}
		err := touch(url)
		if err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return nil // no fix
}

func stopsOnPurpose(ctx context.Context, url string) error {
	for n := 0; n < 3 && ctx.Err() == nil; n++ {
		err := touch(url)
		if err == nil {
			return nil
		}
		time.Sleep(pause() / 10)
	}
	return nil // no fix
}
