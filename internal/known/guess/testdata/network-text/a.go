package a

import (
	"io"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

// A good reply does not hold this text, so success ends the loop and it is no poll.
func Fetch(url string) {
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return
		}
		body, _ := io.ReadAll(resp.Body)
		if resp.StatusCode < 500 && !strings.Contains(string(body), "connection reset") {
			return
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}
