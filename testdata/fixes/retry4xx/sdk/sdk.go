// Package sdk is the client library of some API.
package sdk

import (
	"fmt"
	"net/http"
)

type Error struct{ StatusCode int }

func (e *Error) Error() string { return fmt.Sprint("sdk: status ", e.StatusCode) }

type Reply struct{ status int }

func (r *Reply) StatusCode() int { return r.status }

func Send(client *http.Client, url string) (*Reply, error) {
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	return &Reply{resp.StatusCode}, resp.Body.Close()
}

func Fetch(client *http.Client, url string) error {
	reply, err := Send(client, url)
	if err == nil && reply.status != http.StatusOK {
		return &Error{reply.status}
	}
	return err
}
