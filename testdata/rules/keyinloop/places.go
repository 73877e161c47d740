package keyinloop

import (
	crand "crypto/rand"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"example.com/rules/keyinloop/payouts"
)

func recursive(u string, left int) error {
	err := post(u, crand.Text()) // want "with a new"
	if err == nil || left == 0 {
		return err
	}
	pause()
	return recursive(u, left-1)
}

func thrice(op func() error) {
	for i := 0; i < 3 && op() != nil; i++ {
		pause()
	}
}

func inCallback(u string) {
	thrice(func() error {
		return post(u, crand.Text()) // want "with a new"
	})
}

func aboveCallback(u string) {
	key := crand.Text()
	thrice(func() error { return post(u, key) })
}

type wallet struct{ url string }

func (w wallet) debit() error {
	return post(w.url, strconv.FormatUint(rand.Uint64(), 16)) // want "with a new"
}

func (w wallet) settle() {
	for i := 0; i < 3 && w.debit() != nil; i++ {
		pause()
	}
}

type stamper struct{}

func (stamper) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Idempotency-Key", crand.Text()) // want "with a new"
	return http.DefaultTransport.RoundTrip(r)
}

func inTransport(u string) {
	c := http.Client{Timeout: time.Second, Transport: stamper{}}
	for i := 0; i < 3 && transient(c.Post(u, "", nil)); i++ {
		pause()
	}
}

func idFromAnotherPackage(u string) {
	for i := 0; i < 3 && post(u, payouts.NewID().String()) != nil; i++ { // want "with a new"
		pause()
	}
}

func keyMadeInAnotherPackage(u string) {
	for i := 0; i < 3 && payouts.Send(client, u) != nil; i++ { // want "with a new"
		pause()
	}
}
