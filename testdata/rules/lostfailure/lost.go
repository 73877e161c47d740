package lostfailure

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

func ping(u string) error {
	resp, err := client.Get(u)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 {
		return fmt.Errorf("status %d", resp.StatusCode)
	}
	return nil
}

func shadowedByIf(db *sql.DB) error {
	var err error
	for i := 0; i < 5; i++ {
		if err := db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err // want `a nil error is returned when the attempts run out and DB.Ping still fails`
}

func Retry(attempts int, f func() error) error {
	for i := 0; i < attempts; i++ {
		err := f()
		if err == nil {
			return nil
		}
		log.Printf("attempt %d: %v", i, err)
		time.Sleep(time.Second)
	}
	return nil // want `the attempts run out`
}

func callerOfTheHelper(u string) error { return Retry(3, func() error { return ping(u) }) }

func throttledSetsNoError(u string) ([]string, error) {
	var last error
	for range 4 {
		resp, err := client.Get(u)
		if err != nil {
			last = err
			continue
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests {
			continue
		}
		return resp.Header["Link"], nil
	}
	return nil, last // want `still gets 429`
}

func closedResponse(u string) (resp *http.Response, err error) {
	for range 3 {
		resp, err = client.Get(u)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		resp.Body.Close()
	}
	return resp, err // want `the attempts run out`
}

func untilTheClock(addr string) (net.Conn, error) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(time.Second) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
	}
	return nil, nil // want `the time runs out`
}

func untilATimer(ctx context.Context, u string, patience time.Duration) error {
	timeout := time.After(patience)
	for ping(u) != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return nil // want `the time runs out`
		case <-time.After(time.Second):
		}
	}
	return nil
}

func byRecursion(u string, left int) error {
	if left == 0 {
		return nil // want `the attempts run out`
	}
	if err := ping(u); err != nil {
		time.Sleep(time.Second)
		return byRecursion(u, left-1)
	}
	return nil
}

type Uploader struct {
	mu      sync.Mutex
	Retries int
	lastErr error
	failed  chan error
	GaveUp  func(string)
	cached  []string
}

func (up *Uploader) LogsSuccessEitherWay(u string) error {
	up.mu.Lock()
	for n := 0; n <= up.Retries; n++ {
		if ping(u) == nil {
			break
		}
	}
	up.mu.Unlock()
	log.Println("uploaded", u)
	return nil // want `the attempts run out`
}

func (up *Uploader) OffByOne(u string) error {
	for n := 0; n < up.Retries; n++ {
		err := ping(u)
		if err == nil {
			return nil
		}
		if n >= up.Retries {
			return err
		}
	}
	return nil // want `the attempts run out`
}

func inABatch(urls []string) error {
	for _, u := range urls {
		for range 3 {
			if ping(u) == nil {
				break
			}
			time.Sleep(time.Second)
		}
	}
	return nil // want `the attempts run out`
}

func joinsNothing(u string) error {
	var errs []error
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
	}
	return errors.Join(errs...) // want `still gets 500`
}

func manyAttempts(u string) (n int, err error) {
	for range 1000 {
		if err := ping(u); err != nil {
			time.Sleep(time.Second)
			continue
		}
		return 1, nil
	}
	return // want `the attempts run out`
}

func byAFlag(u string) error {
	done := false
	for tries := 0; !done && tries < 3; tries++ {
		done = ping(u) == nil
	}
	return nil // want `the attempts run out`
}
