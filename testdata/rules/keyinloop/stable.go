package keyinloop

import (
	"bytes"
	crand "crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

func oncePerItem(urls []string) {
	for _, u := range urls {
		key := crand.Text()
		for i := 0; i < 3 && post(u, key) != nil; i++ {
			pause()
		}
	}
}

func lazily(u string) {
	var key string
	for range 3 {
		if key == "" {
			key = crand.Text()
		}
		if post(u, key) == nil {
			return
		}
		pause()
	}
}

func onFirstAttempt(u string) {
	var key string
	for i := range 3 {
		if i == 0 {
			key = crand.Text()
		}
		if post(u, key) == nil {
			return
		}
		pause()
	}
}

func unlessAlreadySet(u string) {
	req, _ := http.NewRequest("POST", u, nil)
	for range 3 {
		if req.Header.Get("Idempotency-Key") == "" {
			req.Header.Set("Idempotency-Key", crand.Text())
		}
		if !transient(client.Do(req)) {
			return
		}
		pause()
	}
}

type job struct {
	once sync.Once
	id   string
}

func (j *job) key() string {
	j.once.Do(func() { j.id = crand.Text() })
	return j.id
}

func (j *job) submit(u string) {
	for i := 0; i < 3 && post(u, j.key()) != nil; i++ {
		pause()
	}
}

func memoised(u string) {
	key := sync.OnceValue(crand.Text)
	for i := 0; i < 3 && post(u, key()) != nil; i++ {
		pause()
	}
}

func fromOwnData(u string, order []byte, placed time.Time) {
	for range 3 {
		h := sha256.New()
		h.Write(order)
		if post(u, hex.EncodeToString(h.Sum(nil))+placed.Format(time.RFC3339)) == nil {
			return
		}
		pause()
	}
}

func indexOfItem(urls []string, batch string) {
	for n, u := range urls {
		for i := 0; i < 3 && post(u, fmt.Sprint(batch, n)) != nil; i++ {
			pause()
		}
	}
}

func freshRequestID(u string) {
	for range 3 {
		body, _ := json.Marshal(map[string]string{"request_id": crand.Text()})
		req, _ := http.NewRequest("POST", u, bytes.NewReader(body))
		req.Header.Set("X-Request-Id", crand.Text())
		if !transient(client.Do(req)) {
			return
		}
		pause()
	}
}

func freshTimestampBesideKey(u, key string) {
	for range 3 {
		body, _ := json.Marshal(struct {
			IdempotencyKey string
			SentAt         time.Time
		}{key, time.Now()})
		if !transient(client.Post(u, "application/json", bytes.NewReader(body))) {
			return
		}
		pause()
	}
}
