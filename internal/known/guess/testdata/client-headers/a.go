package a

import (
	"math/rand/v2"
	"net/http"
	"time"
)

type API struct {
	Headers map[string]string
	client  *http.Client
}

func New() *API { return &API{client: &http.Client{Timeout: time.Second}} }

func (a *API) Charge(url string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		for name, value := range a.Headers {
			req.Header.Set(name, value)
		}
		if resp, err = a.client.Do(req); err == nil { // want `\(nokey\)`
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return resp, err
}
