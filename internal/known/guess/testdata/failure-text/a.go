package a

import (
	"encoding/json"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

// Only the body tells of a failure. Without the guess, this is a poll.
func Fetch(url string) {
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return
		}
		var reply struct{ Answer string }
		json.NewDecoder(resp.Body).Decode(&reply)
		resp.Body.Close()
		if resp.StatusCode != http.StatusOK || reply.Answer != "busy" {
			return
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}
