package nokey

import (
	"bytes"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/rules/nokey/again"
	"example.com/rules/nokey/billing"
)

func placeOrder(base string, order []byte) {
	for i := 0; i < 3; i++ {
		if !transient(client.Post(base+"/orders", "application/json", bytes.NewReader(order))) { // want "no idempotency key"
			return
		}
		pause()
	}
}

func rename(u string) error {
	tries := 0
start:
	req, _ := http.NewRequest(http.MethodPatch, u, strings.NewReader(`{"name":"x"}`))
	_, err := client.Do(req) // want "no idempotency key"
	if tries++; err != nil && tries < 3 {
		pause()
		goto start
	}
	return err
}

func refund(u string, left int) error {
	resp, err := client.PostForm(u, url.Values{"amount": {"5"}}) // want "no idempotency key"
	if err != nil {
		return err
	}
	if resp.StatusCode == http.StatusBadGateway && left > 0 {
		pause()
		return refund(u, left-1)
	}
	return nil
}

func attempts(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
			pause()
		}
	}
}

func invite(u string) {
	for range attempts(3) {
		if _, err := client.Post(u, "text/plain", nil); err == nil { // want "no idempotency key"
			break
		}
	}
}

func book(u string) (*http.Response, error) {
	return again.Value(3, func() (*http.Response, error) { return client.Post(u+"/bookings", "", nil) }) // want "no idempotency key"
}

func look(u string) (*http.Response, error) {
	return again.Value(3, func() (*http.Response, error) { return client.Get(u + "/bookings") })
}

func invoice(b *billing.Client) {
	for range 3 {
		if b.CreateInvoice("acme") == nil { // want "no idempotency key"
			return
		}
		pause()
	}
}

func invoiceOnce(b *billing.Client, key string) {
	for range 3 {
		if b.CreateInvoice("acme", billing.WithKey(key)) == nil {
			return
		}
		pause()
	}
}

type stubborn struct{ http.RoundTripper }

func (s stubborn) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = s.RoundTripper.RoundTrip(req); err == nil { // want "no idempotency key"
			break
		}
		pause()
	}
	return resp, err
}

func vote(u string) {
	c := http.Client{Timeout: time.Minute, Transport: stubborn{http.DefaultTransport}}
	c.Post(u+"/votes", "", nil)
}

type step interface{ run() error }

type transfer struct{ u string }

func (t transfer) run() error {
	_, err := client.Post(t.u+"/transfers", "", nil)
	return err
}

func move(u string) {
	var s step = transfer{u}
	for n := 0; n < 3 && s.run() != nil; n++ { // want "no idempotency key"
		pause()
	}
}
