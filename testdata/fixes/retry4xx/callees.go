package retry4xx

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

func fetch(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("fetch: %s", resp.Status)
	}
	return nil
}

func PlainError(url string) (err error) {
	for range 4 {
		if err = fetch(url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return fmt.Errorf("gave up: %w", err)
}

func retry(n int, f func() error) error {
	for {
		err := f()
		if n--; err == nil || n == 0 {
			return err
		}
		time.Sleep(pause())
	}
}

func Callback(url string) error {
	return retry(4, func() error {
		if err := fetch(url); err != nil {
			return fmt.Errorf("callback: %w", err)
		}
		return nil
	})
}

func NamedCallback(url string) error {
	once := func() error { return fetch(url) }
	return retry(4, once)
}

// An APIError must keep its type, since callers may assert it.
type APIError struct{ Code int }

func (e *APIError) Error() string { return fmt.Sprint("status ", e.Code) }

func query(url string) ([]string, error) {
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 300 {
		return nil, &APIError{Code: resp.StatusCode}
	}
	return resp.Header["Rows"], nil
}

func TypedError(url string) error {
	for attempt := 1; ; attempt++ {
		_, err := query(url)
		if err == nil || attempt == 4 {
			return err
		}
		time.Sleep(pause())
	}
}

func code(url string) (int, error) {
	resp, err := client.Get(url)
	if err != nil {
		return 0, err
	}
	resp.Body.Close()
	return resp.StatusCode, nil
}

func StatusCode(url string) error {
	for range 4 {
		status, err := code(url)
		if err == nil && status == http.StatusOK {
			return nil
		}
		time.Sleep(pause())
	}
	return errors.New("no luck")
}

type reply struct{ status int }

func newReply(status int) *reply { return &reply{status} }

func call(url string) (*reply, error) {
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	resp.Body.Close()
	return newReply(resp.StatusCode), nil
}

func OwnReply(url string) error {
	for range 4 {
		r, err := call(url)
		if err == nil && r.status == http.StatusOK {
			return nil
		}
		time.Sleep(pause())
	}
	return errors.New("no luck")
}

func CalleeInAnotherFile(url string) (err error) {
	for range 4 {
		if err = load(url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}
