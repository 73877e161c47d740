package a

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func Height(url string) (err error) {
	body, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "getBlockCount"})
	for range 3 {
		var resp *http.Response
		if resp, err = client.Post(url, "application/json", bytes.NewReader(body)); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
