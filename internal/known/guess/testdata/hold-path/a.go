package a

import (
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func Hold(base string) (err error) {
	for range 3 {
		var resp *http.Response
		if resp, err = client.Post(base+"/v2/checkout/orders/1/authorize", "", nil); err == nil { // want `\(nokey\)`
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}

func LogIn(base string) (err error) {
	for range 3 {
		var resp *http.Response
		if resp, err = client.Post(base+"/oauth/authorize", "", nil); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
