package ids

import (
	"math/rand/v2"
	"net/http"
	"time"

	gofrs "github.com/gofrs/uuid/v5"
	"github.com/google/uuid"
	"github.com/oklog/ulid/v2"
	"github.com/rs/xid"
	"github.com/segmentio/ksuid"

	"example.com/libraries/api"
)

func byUUID(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", uuid.New().String()) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byGofrs(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", gofrs.Must(gofrs.NewV7()).String()) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byULID(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", ulid.Make().String()) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byXID(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", xid.New().String()) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byKSUID(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", ksuid.New().String()) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byName(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", uuid.NewSHA1(uuid.NameSpaceURL, []byte(url)).String())
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}
