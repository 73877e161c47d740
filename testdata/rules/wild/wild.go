// Package wild has shapes that public projects have shown, with the findings of all rules.
package wild

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Minute}

// ping fails only if the connection does.
func ping(u string) error {
	resp, err := client.Get(u)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

type reply struct {
	Code   int
	Reason string
	Ready  bool
}

func ask(u string) (r reply, err error) {
	resp, err := client.Get(u)
	if err != nil {
		return r, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 {
		return r, errors.New(resp.Status)
	}
	_ = json.NewDecoder(resp.Body).Decode(&r)
	return r, nil
}

func failureInTheBody(u string) bool {
	for range 3 {
		if r, err := ask(u); err == nil && r.Code == 0 { // want `\(retry4xx\)`
			return true
		}
		time.Sleep(time.Second) // want `no jitter.*\(fixeddelay\)`
	}
	return false
}

func stateInTheBody(u string) bool {
	for range 3 {
		if r, err := ask(u); err == nil && r.Ready {
			return true
		}
		time.Sleep(time.Second)
	}
	return false
}

type apiError struct{ Reason string }

func (e *apiError) Error() string { return fmt.Sprint("api: ", e.Reason) }

func call(u string) *apiError {
	resp, err := client.Get(u)
	if err != nil {
		return &apiError{}
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	e := new(apiError)
	_ = json.NewDecoder(resp.Body).Decode(e)
	return e
}
