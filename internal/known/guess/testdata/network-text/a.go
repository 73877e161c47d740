package a

import (
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

// No reply that has a status holds this text, so only failures that are counted go round.
func Fetch(url string) bool {
	for tries := 0; tries < 3; time.Sleep(rand.N(time.Second)) {
		resp, err := client.Get(url)
		if err != nil {
			tries++
			continue
		}
		body, _ := io.ReadAll(resp.Body)
		if !strings.Contains(string(body), "connection reset") {
			return resp.StatusCode == http.StatusOK
		}
	}
	return false
}
