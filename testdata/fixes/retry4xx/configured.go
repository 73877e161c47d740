package retry4xx

import (
	"errors"
	"net/http"
	"time"
)

type Refusal struct{ StatusCode int }

func (r *Refusal) Error() string { return http.StatusText(r.StatusCode) }

// Configured retries the statuses that its user lists.
type Configured struct {
	Attempts        int
	RetryOnStatuses []int
}

func (c *Configured) Get(url string) error {
	for attempt := 1; ; attempt++ {
		err := c.get(url)
		if err == nil || !c.shouldRetry(err, attempt) {
			return err
		}
		time.Sleep(pause())
	}
}

func (c *Configured) shouldRetry(err error, attempt int) bool {
	if attempt >= c.Attempts {
		return false
	}
	var refusal *Refusal
	if !errors.As(err, &refusal) {
		return true
	}
	for _, status := range c.RetryOnStatuses {
		if refusal.StatusCode == status {
			return true
		}
	}
	return false
}

func (c *Configured) get(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode >= 400 {
		return &Refusal{resp.StatusCode}
	}
	return nil
}
