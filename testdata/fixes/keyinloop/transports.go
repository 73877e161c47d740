package keyinloop

import (
	"crypto/rand"
	"net/http"
)

type marking struct{ next http.RoundTripper }

func (m marking) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	if req.Header.Get("Idempotency-Key") == "" {
		req.Header.Set("Idempotency-Key", rand.Text())
	}
	return m.next.RoundTrip(req)
}

type repeating struct{ next http.RoundTripper }

func (r repeating) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = r.next.RoundTrip(req); err == nil {
			break
		}
		pause()
	}
	return resp, err
}

func BeneathARetryingTransport(url string) error {
	layered := &http.Client{Timeout: client.Timeout, Transport: repeating{marking{http.DefaultTransport}}}
	if !answered(layered.Post(url, "", nil)) {
		return errGaveUp
	}
	return nil
}
