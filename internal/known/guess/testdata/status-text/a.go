package a

import (
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

// Only a 503 goes round without being counted, and the finding names no other status.
func Fetch(url string) bool {
	for tries := 0; tries < 3; time.Sleep(rand.N(time.Second)) { // want `as long as it gets 503,.*\(unboundedloop\)`
		resp, err := client.Get(url)
		if err != nil {
			tries++
			continue
		}
		body, _ := io.ReadAll(resp.Body)
		if !strings.Contains(string(body), "503") {
			return resp.StatusCode == http.StatusOK
		}
	}
	return false
}
