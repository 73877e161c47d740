package bodyleak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"time"
)

var (
	client  = &http.Client{Timeout: 10 * time.Second}
	errDown = errors.New("down")
)

func throttledSkipsClose(u string) error {
	for range 5 {
		resp, err := client.Get(u) // want `a response to the GET request that is retried is never closed`
		if err != nil {
			return err
		}
		switch resp.StatusCode {
		case http.StatusTooManyRequests:
			time.Sleep(time.Second)
			continue
		case http.StatusBadGateway:
			resp.Body.Close()
			continue
		}
		return resp.Body.Close()
	}
	return errDown
}

func overwritten(u string) (resp *http.Response, err error) {
	for i := 0; i < 3; i++ {
		resp, err = client.Get(u) // want `never closed`
		if err == nil && resp.StatusCode < 500 {
			break
		}
		log.Printf("got %v, %v", resp, err)
	}
	return resp, err
}

func byGoto(u string) error {
	n := 0
again:
	resp, err := client.Get(u) // want `never closed`
	if err != nil {
		return err
	}
	if n++; resp.StatusCode == 503 && n < 4 {
		goto again
	}
	defer resp.Body.Close()
	return nil
}

func byRecursion(u string, left int) (*http.Response, error) {
	resp, err := client.Get(u) // want `never closed`
	if err == nil && resp.StatusCode >= 500 && left > 0 {
		time.Sleep(time.Second)
		return byRecursion(u, left-1)
	}
	return resp, err
}

func decodesTheComplaint(u string) error {
	var complaint struct{ Message string }
	for range 3 {
		resp, err := client.Get(u) // want `never closed`
		if err != nil {
			return err
		}
		if resp.StatusCode < 500 {
			return resp.Body.Close()
		}
		json.NewDecoder(resp.Body).Decode(&complaint)
	}
	return errors.New(complaint.Message)
}

func drainsALittle(u string) error {
	for range 3 {
		resp, err := client.Get(u) // want `never closed`
		if err != nil {
			return err
		}
		if resp.StatusCode < 500 {
			return resp.Body.Close()
		}
		io.CopyN(io.Discard, resp.Body, 512)
	}
	return errDown
}

func send(ctx context.Context, u string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u, nil)
	if err != nil {
		return nil, err
	}
	return client.Do(req)
}

func dropsWhatAHelperReturns(ctx context.Context, u string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for range 4 {
		resp, err := send(ctx, u) // want `never closed`
		if err == nil && resp.StatusCode == 200 {
			return resp.Body.Close()
		}
	}
	return errDown
}

func retry(n int, f func() error) (err error) {
	for range n {
		if err = f(); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func checked(u string) (*http.Response, error) {
	resp, err := client.Get(u) // want `never closed`
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= 500 {
		return nil, fmt.Errorf("status %d", resp.StatusCode)
	}
	return resp, nil
}

func oneOfTwoRetries(u string) (resp *http.Response, err error) {
	err = retry(3, func() error {
		resp, err = checked(u)
		return err
	})
	return resp, err
}

func theOther(u string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = checked(u); err == nil {
			break
		}
	}
	return resp, err
}

func callbackKeepsTheLast(u string) (resp *http.Response, err error) {
	err = retry(3, func() error {
		resp, err = client.Get(u) // want `never closed`
		if err == nil && resp.StatusCode >= 500 {
			return errDown
		}
		return err
	})
	return resp, err
}

func defersForEver(u string) error {
	for {
		resp, err := client.Get(u) // want `closed only when the whole retry ends`
		if err != nil {
			return err
		}
		defer func() { _ = resp.Body.Close() }()
		if resp.StatusCode < 500 {
			return nil
		}
		time.Sleep(time.Second)
	}
}

type doer interface {
	Do(*http.Request) (*http.Response, error)
}

type API struct {
	HTTP  doer
	Tries int
}

func (a *API) Do(req *http.Request) (*http.Response, error) {
	for n := 0; ; n++ {
		resp, err := a.HTTP.Do(req) // want `never closed`
		if n >= a.Tries || !again(resp, err) {
			return resp, err
		}
		time.Sleep(time.Second)
	}
}

func again(resp *http.Response, err error) bool { return err != nil || resp.StatusCode >= 500 }

func discardsTheResponse(u string) error {
	for range 3 {
		if resp, err := client.Post(u, "text/plain", nil); err == nil && resp.StatusCode/100 == 2 { // want `never closed`
			return nil
		}
	}
	return errDown
}
