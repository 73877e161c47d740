// Package blob sends a reader once.
package blob

import (
	"io"
	"net/http"
)

func Put(c *http.Client, u string, r io.Reader) error {
	req, err := http.NewRequest(http.MethodPut, u, r)
	if err != nil {
		return err
	}
	_, err = c.Do(req)
	return err
}
