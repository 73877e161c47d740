package retry4xx

import (
	"net/http"
	"time"
)

// A StatusPolicy has the statuses that its user lists.
type StatusPolicy struct{ Statuses []int }

func (p *StatusPolicy) lists(status int) bool {
	for _, listed := range p.Statuses {
		if status == listed {
			return true
		}
	}
	return false
}

func (p *StatusPolicy) RetryListed(url string) {
	for range 3 {
		resp, err := http.Get(url)
		if err == nil && (resp.StatusCode == http.StatusOK || !p.lists(resp.StatusCode)) {
			return
		}
		time.Sleep(time.Second)
	}
}
