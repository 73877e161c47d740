package keyinloop

import (
	"bytes"
	crand "crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

func randomText(u string) {
	for range 3 {
		if post(u, crand.Text()) == nil { // want "with a new"
			return
		}
		pause()
	}
}

func randomBytes(u string) {
	for range 3 {
		var id [16]byte
		crand.Read(id[:]) // want "with a new"
		if post(u, hex.EncodeToString(id[:])) == nil {
			return
		}
		pause()
	}
}

func clock(u, order string) {
	for range 3 {
		key := order + "-" + strconv.FormatInt(time.Now().UnixNano(), 36) // want "with a new"
		if post(u, key) == nil {
			return
		}
		pause()
	}
}

func attemptCounter(u, order string) {
	for attempt := 1; attempt <= 3; attempt++ {
		req, _ := http.NewRequest("PATCH", u, nil)
		req.Header.Add("Idempotency-Key", fmt.Sprintf("%s/%d", order, attempt)) // want "with a new"
		if !transient(client.Do(req)) {
			return
		}
		pause()
	}
}

func hashOfClock(u, order string) {
	for range 3 {
		sum := sha256.Sum256([]byte(order + time.Now().String())) // want "with a new"
		if post(u, fmt.Sprintf("%x", sum)) == nil {
			return
		}
		pause()
	}
}

type launch struct {
	Image       string
	ClientToken string
}

func inBody(u string) {
	for range 3 {
		body, _ := json.Marshal(launch{Image: "base", ClientToken: crand.Text()}) // want "with a new"
		if !transient(client.Post(u, "application/json", bytes.NewReader(body))) {
			return
		}
		pause()
	}
}

func inForm(u string) {
	form := url.Values{"amount": {"10"}}
	for range 3 {
		form.Set("idempotency_key", crand.Text()) // want "with a new"
		if !transient(client.PostForm(u, form)) {
			return
		}
		pause()
	}
}
