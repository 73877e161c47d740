package retry4xx

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"sync/atomic"
	"time"
)

var (
	errExhausted = errors.New("exhausted")
	retried      atomic.Int64
)

func check(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	return errors.New(resp.Status)
}

func Unnamed(url string) error {
	for range 4 {
		if check(url) == nil {
			return nil
		}
		retried.Add(1)
		time.Sleep(pause())
	}
	return errExhausted
}

func UnnamedInHeader(url string) error {
	for check(url) != nil {
		time.Sleep(pause())
	}
	return nil
}

func ElseIf(url string) error {
	for range 4 {
		if resp, err := client.Get(url); err != nil {
			log.Print(err)
		} else if resp.Body.Close(); resp.StatusCode == http.StatusOK {
			return nil
		}
		time.Sleep(pause())
	}
	return errExhausted
}

func InSelect(url string) error {
	timeout := time.After(time.Minute)
	for {
		select {
		case <-timeout:
			return errors.New("timed out")
		case <-time.After(pause()):
			resp, err := client.Get(url)
			if err != nil {
				break
			}
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
	}
}

func Announced(url string) (err error) {
	for range 4 {
		if err = check(url); err == nil {
			return nil
		}
		wait := pause()
		log.Printf("%v; retrying in %v", err, wait)
		time.Sleep(wait)
	}
	return err
}

// LastInSchedule and LastByFlag fail on their last turn alone, so a break would look like success.
func LastInSchedule(url string) error {
	for _, wait := range []time.Duration{pause(), pause(), pause(), 0} {
		if err := check(url); err == nil {
			break
		} else if wait == 0 {
			return err
		}
		time.Sleep(wait)
	}
	return nil
}

func LastByFlag(url string) error {
	for i := 1; i <= 4; i++ {
		last := i == 4
		err := check(url)
		if err == nil {
			break
		}
		if last {
			return fmt.Errorf("no luck: %w", err)
		}
		time.Sleep(pause())
	}
	return nil
}

func CountsItsErrors(url string) error {
	var errs []error
	for range 4 {
		err := check(url)
		if err == nil {
			break
		}
		errs = append(errs, err)
		time.Sleep(pause())
	}
	if len(errs) == 4 {
		return fmt.Errorf("no luck: %v", errs)
	}
	return nil
}
