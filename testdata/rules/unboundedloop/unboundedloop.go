package unboundedloop

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

func pause() { time.Sleep(rand.N(time.Second)) }

func fetch(u string) error {
	resp, err := client.Get(u)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func fetchContext(ctx context.Context, u string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u, nil)
	if err != nil {
		return err
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
