package keyinloop

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

func Inline(url string) error {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
		req.Header.Set("Idempotency-Key", rand.Text())
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Variable(url string) error {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
		key := rand.Text()
		req.Header.Set("Idempotency-Key", key)
		req.Header.Set("Signature", "of "+key)
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Counter(url string) error {
	for attempt := range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
		req.Header = http.Header{"Idempotency-Key": {"pay-" + strconv.Itoa(attempt)}}
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func FilledBuffer(url string) error {
	id := make([]byte, 16)
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
		rand.Read(id)
		req.Header.Set("Idempotency-Key", hex.EncodeToString(id))
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

type payment struct {
	IdempotencyKey string `json:"idempotency_key"`
}

func InBody(url, card string) error {
	for range 3 {
		body, _ := json.Marshal(payment{IdempotencyKey: fmt.Sprint(card, time.Now().UnixNano())})
		if answered(client.Post(url, "application/json", bytes.NewReader(body))) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Renewed(url string) error {
	key := rand.Text()
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
		req.Header.Set("Idempotency-Key", key)
		ok := answered(client.Do(req))
		key = rand.Text()
		if ok {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Callback(url string) error {
	return retry(func() bool {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
		req.Header.Set("Idempotency-Key", rand.Text())
		return answered(client.Do(req))
	})
}

func EachItem(url string, items []string) {
	for _, item := range items {
		for range 3 {
			req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(item))
			req.Header.Set("Idempotency-Key", rand.Text())
			if answered(client.Do(req)) {
				break
			}
			pause()
		}
	}
}
