package ids

import (
	"math/rand/v2"
	"net/http"
	"time"

	gofrs "github.com/gofrs/uuid/v5"
	"github.com/google/uuid"
	hashicorp "github.com/hashicorp/go-uuid"
	"github.com/lithammer/shortuuid/v4"
	nanoid "github.com/matoous/go-nanoid/v2"
	"github.com/oklog/ulid/v2"
	pborman "github.com/pborman/uuid"
	"github.com/rs/xid"
	satori "github.com/satori/go.uuid"
	"github.com/segmentio/ksuid"
	kubernetes "k8s.io/apimachinery/pkg/util/uuid"

	"example.com/libraries/api"
)

func must(id string, _ error) string { return id }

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

func bySatori(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", satori.NewV4().String()) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byPborman(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", pborman.New()) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byHashicorp(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", must(hashicorp.GenerateUUID())) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byKubernetes(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", string(kubernetes.NewUUID())) // want keyinloop
		if _, err := api.Client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func byShortUUID(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", shortuuid.New()) // want keyinloop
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

func byNanoID(url string) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", must(nanoid.New())) // want keyinloop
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
