// Package api turns any bad status into an error.
package api

import (
	"errors"
	"fmt"
	"net/http"
)

type Error struct{ Code int }

func (e *Error) Error() string { return http.StatusText(e.Code) }

func (e *Error) Temporary() bool { return e.Code >= 500 }

var ErrRejected = errors.New("rejected")

func (e *Error) Is(target error) bool { return target == ErrRejected && e.Code < 500 }

func Get(c *http.Client, u string) error {
	resp, err := c.Get(u)
	if err != nil {
		return fmt.Errorf("api: %w", err)
	}
	defer resp.Body.Close()
	if resp.StatusCode > 299 {
		return fmt.Errorf("api: %w", &Error{resp.StatusCode})
	}
	return nil
}
