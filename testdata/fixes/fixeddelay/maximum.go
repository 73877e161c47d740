package fixeddelay

import (
	"log"
	"net/http"
	"strconv"
	"time"
)

const longestPause = 4 * time.Second

func CappedByMin(url string) (err error) {
	wait := 4 * time.Second
	for range 4 {
		if err = touch(url); err == nil {
			return nil
		}
		time.Sleep(min(wait, longestPause))
		wait *= 2
	}
	return err
}

func CappedAndLogged(url string) (err error) {
	for n := range 4 {
		if err = touch(url); err == nil {
			return nil
		}
		pause := 4 * time.Second << n
		if pause > 4*time.Second {
			pause = 4 * time.Second
		}
		log.Printf("next try in %v", pause)
		time.Sleep(pause)
	}
	return err
}

// CarriedAndLogged must not have its jitter doubled in the next turn.
func CarriedAndLogged(url string) (err error) {
	backoff := time.Second
	for range 4 {
		if err = touch(url); err == nil {
			return nil
		}
		log.Printf("next try in %.1fs", backoff.Seconds())
		time.Sleep(backoff)
		backoff *= 2
	}
	return err
}

func SpelledOut(url string) (err error) {
	for range 4 {
		if err = touch(url); err == nil {
			return nil
		}
		log.Println("retrying in 5 seconds")
		time.Sleep(5 * time.Second)
	}
	return err
}

var (
	pauses    = []time.Duration{4 * time.Second, 4 * time.Second, 4 * time.Second, 4 * time.Second}
	heldUntil time.Time
)

func prolong(try int) { heldUntil = time.Now().Add(pauses[try] + time.Second/10) }

func WithinLease(url string) (err error) {
	for try := range 4 {
		prolong(try)
		if err = touch(url); err == nil {
			return nil
		}
		time.Sleep(pauses[try])
	}
	return err
}

func waitFor(resp *http.Response) time.Duration {
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		return min(time.Duration(seconds)*time.Second, time.Minute)
	}
	return 5 * time.Second
}

// AskedOrOwn must neither shorten the server's wait nor pass its maximum.
func AskedOrOwn(url string) error {
	for range 4 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		if resp.Body.Close(); resp.StatusCode != http.StatusServiceUnavailable {
			return nil
		}
		time.Sleep(waitFor(resp))
	}
	return http.ErrHandlerTimeout
}

// EndsAtTheMaximum must not give up sooner for its jitter.
func EndsAtTheMaximum(url string) error {
	for attempt := 1; ; attempt++ {
		err := touch(url)
		wait := time.Duration(attempt) * time.Second
		if err == nil || wait > longestPause {
			return err
		}
		time.Sleep(wait)
	}
}
