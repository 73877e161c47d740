// Package lookalikes repeats without retrying. Every rule runs on it, and only the retry inside each shape is reported.
package lookalikes

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

// send makes one request, and counts any status but 2xx as an error.
func send(method, u string, body []byte) ([]byte, error) {
	req, err := http.NewRequest(method, u, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return nil, fmt.Errorf("%s %s: %s", method, u, resp.Status)
	}
	return io.ReadAll(resp.Body)
}
