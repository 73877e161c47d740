package retry4xx

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"
)

func LastError(url string) error {
	var last error
	for range 4 {
		resp, err := client.Get(url)
		if err != nil {
			last = err
		} else if resp.Body.Close(); resp.StatusCode == http.StatusOK {
			return nil
		} else {
			last = fmt.Errorf("status %d", resp.StatusCode)
		}
		time.Sleep(pause())
	}
	return last
}

func Vague(url string) error {
	for i := 0; i < 4; i++ {
		if resp, err := client.Get(url); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		time.Sleep(pause())
	}
	return errors.New("no luck")
}

func InnerCap(url string) error {
	for i := 0; i < 4; i++ {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			break
		}
		if i == 3 {
			return fmt.Errorf("status %d", resp.StatusCode)
		}
		time.Sleep(pause())
	}
	return nil
}

func CountedAfterwards(url string) error {
	i := 0
	for ; i < 4; i++ {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			break
		}
		time.Sleep(pause())
	}
	if i == 4 {
		return errors.New("no luck")
	}
	return nil
}

func Switch(url string) (err error) {
	for range 4 {
		var resp *http.Response
		if resp, err = client.Get(url); err != nil {
			return err
		}
		resp.Body.Close()
		switch resp.StatusCode {
		case http.StatusOK:
			return nil
		default:
			err = errors.New(resp.Status)
			time.Sleep(pause())
		}
	}
	return err
}

func FirstAbove(url string) error {
	resp, err := client.Get(url)
	for i := 0; i < 3 && (err != nil || resp.StatusCode != http.StatusOK); i++ {
		if err == nil {
			resp.Body.Close()
		}
		time.Sleep(pause())
		resp, err = client.Get(url)
	}
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	return nil
}

func Recursion(url string) error { return recursion(url, 3) }

func recursion(url string, left int) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	if left > 0 {
		time.Sleep(pause())
		return recursion(url, left-1)
	}
	return errors.New(resp.Status)
}

func attempts(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
			time.Sleep(pause())
		}
	}
}

func Iterator(url string) (last error) {
	for range attempts(4) {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		last = errors.New(resp.Status)
	}
	return last
}

func Batch(urls []string) (failed []string) {
next:
	for _, url := range urls {
		for range 4 {
			resp, err := client.Get(url)
			if err == nil {
				resp.Body.Close()
				if resp.StatusCode == http.StatusOK {
					continue next
				}
			}
			time.Sleep(pause())
		}
		failed = append(failed, url)
	}
	return failed
}

// Spares waits for a 404 to pass, and knows a status of the vendor's own.
func Spares(url string) (last error) {
	for range 4 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		switch resp.StatusCode {
		case http.StatusOK:
			return nil
		case http.StatusNotFound:
			last = errors.New("not there yet")
		case 420:
			last = errors.New("throttled")
		default:
			last = errors.New(resp.Status)
		}
		time.Sleep(pause())
	}
	return last
}

func LogsIn(url string, login func() string) (last error) {
	token := "stale"
	for range 4 {
		req, err := http.NewRequest(http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		req.Header.Set("Authorization", token)
		resp, err := client.Do(req)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if resp.StatusCode == http.StatusUnauthorized {
			token = login()
		}
		last = errors.New(resp.Status)
		time.Sleep(pause())
	}
	return last
}

func Scoped(url string) error {
	for range 4 {
		if resp, err := client.Head(url); err == nil && resp.StatusCode == http.StatusOK {
			return resp.Body.Close()
		}
		time.Sleep(pause())
	}
	return errors.New("no luck")
}
