package a

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func NewAddress(url string) (err error) {
	for range 3 {
		var resp *http.Response
		body := strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "getnewaddress"}`)
		if resp, err = client.Post(url, "application/json", body); err == nil { // want `\(nokey\)`
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
