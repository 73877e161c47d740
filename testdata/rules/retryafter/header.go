package retryafter

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"example.com/rules/retryafter/quota"
)

func names429(u string) {
	for range 3 {
		if resp, err := client.Get(u); err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return
		}
		pause() // want "without reading Retry-After"
	}
}

func busy(code int) bool {
	switch code {
	case http.StatusBadGateway, http.StatusServiceUnavailable:
		return true
	}
	return false
}

func names503InClassifier(u string, left int) {
	if resp, err := client.Get(u); err == nil && busy(resp.StatusCode) && left > 0 {
		pause() // want "without reading Retry-After"
		names503InClassifier(u, left-1)
	}
}

var retryable = map[int]bool{429: true, 500: true}

func namesInTable(u string) {
	for range 3 {
		if resp, err := client.Get(u); err != nil || !retryable[resp.StatusCode] {
			return
		}
		pause() // want "without reading Retry-After"
	}
}

func obeysWithNoCap(u string) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		d, _ := time.ParseDuration(resp.Header.Get("Retry-After") + "s")
		time.Sleep(d) // want "no cap"
	}
}

func obeysAnotherPackageWithNoCap(u string) {
	for range 3 {
		var slow *quota.Exceeded
		if !errors.As(quota.Get(client, u), &slow) {
			return
		}
		<-time.After(slow.Wait) // want "no cap"
	}
}

func capsWithMin(u string) {
	for range 3 {
		var slow *quota.Exceeded
		if !errors.As(quota.Get(client, u), &slow) {
			return
		}
		time.Sleep(min(slow.Wait, time.Minute))
	}
}

func capsWithIf(u string, longest time.Duration) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode != 503 {
			return
		}
		wait := rand.N(time.Second)
		if at, err := http.ParseTime(resp.Header.Get("retry-after")); err == nil {
			wait = time.Until(at)
		}
		if wait > longest {
			wait = longest
		}
		time.Sleep(wait)
	}
}

func givesUpOnLongWait(u string) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		values := resp.Header["Retry-After"]
		if len(values) == 0 {
			return
		}
		seconds, err := strconv.Atoi(values[0])
		if err != nil || seconds > 120 {
			return
		}
		time.Sleep(time.Duration(seconds) * time.Second)
	}
}

func cappedByDeadline(u string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for {
		var slow *quota.Exceeded
		if !errors.As(quota.Get(client, u), &slow) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(slow.Wait):
		}
	}
}

func namesNeither(u string) {
	for range 3 {
		if resp, err := client.Get(u); err == nil && resp.StatusCode < 500 {
			return
		}
		pause()
	}
}

func namesItAsFinal(u string) {
	for range 3 {
		if resp, err := client.Get(u); err == nil && (resp.StatusCode < 500 || resp.StatusCode == 503) {
			return
		}
		pause()
	}
}

func HiddenBackoff(u string, backoff func(*http.Response) time.Duration) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		time.Sleep(backoff(resp))
	}
}
