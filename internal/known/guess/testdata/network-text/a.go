package a

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func get(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(resp.Body)
		return fmt.Errorf("%d: %s", resp.StatusCode, body)
	}
	return nil
}

// Only one sort of failure starts the count again, and the finding names no other.
func Fetch(url string) {
	for tries := 0; tries < 3; time.Sleep(rand.N(time.Second)) { // want `as long as it gets a network error,.*\(unboundedloop\)`
		err := get(url) // want `\(retry4xx\)`
		if err == nil {
			return
		}
		if strings.Contains(err.Error(), "connection reset") {
			tries = -1
		}
		tries++
	}
}
