package retryafter

import (
	"context"
	"errors"
	"log"
	"net/http"
	"strconv"
	"time"
)

var errThrottled = errors.New("throttled")

func Ignores(url string) error {
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		time.Sleep(pause() + time.Second)
	}
	return errThrottled
}

func throttled(resp *http.Response) bool {
	if resp.StatusCode != http.StatusTooManyRequests {
		return false
	}
	time.Sleep(pause())
	return true
}

func InClassifier(url string) error {
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if !throttled(resp) {
			return nil
		}
	}
	return errThrottled
}

func Uncapped(url string) error {
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		wait := pause()
		if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
			wait = time.Duration(seconds) * time.Second
		}
		time.Sleep(wait)
	}
	return errThrottled
}

// AllOnOneSleep also lacks jitter, and ignores its context.
func AllOnOneSleep(ctx context.Context, url string) error {
	for range 3 {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		resp, err := client.Do(req)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		time.Sleep(2 * time.Second)
	}
	return errThrottled
}

func NoWait(url string) error {
	for i := 0; i < 3; i++ {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
	}
	return errThrottled
}

func ResponseOutOfScope(url string) error {
	for range 3 {
		time.Sleep(pause()) // no fix
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
	}
	return errThrottled
}

// Logged must go on naming the wait that it makes.
func Logged(url string) error {
	delay := time.Second
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		log.Printf("next try in %v", delay)
		time.Sleep(delay)
		delay += delay
	}
	return errThrottled
}
