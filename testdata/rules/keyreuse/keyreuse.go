package keyreuse

import (
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

func pause() { time.Sleep(rand.N(time.Second)) }

func post(u, key string) error {
	req, err := http.NewRequest(http.MethodPost, u, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Idempotency-Key", key)
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
