// Package quota passes Retry-After on in an error.
package quota

import (
	"net/http"
	"strconv"
	"time"
)

type Exceeded struct{ Wait time.Duration }

func (e *Exceeded) Error() string { return "come back in " + e.Wait.String() }

func Get(c *http.Client, u string) error {
	resp, err := c.Get(u)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusTooManyRequests {
		seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		return &Exceeded{time.Duration(seconds) * time.Second}
	}
	return nil
}
