package a

import (
	"math/rand/v2"
	"net/http"
	"time"

	"example.com/lib/jsonrpc"
)

var client = &http.Client{Timeout: time.Second}

func Call(url, method string) (err error) {
	for range 3 {
		if err = jsonrpc.Call(client, url, method); err == nil {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
