package a

import (
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func Search(base string) (err error) {
	for range 3 {
		var resp *http.Response
		if resp, err = client.Post(base+"/logs/_search?q=1", "", nil); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}

func Subscribe(base string) (err error) {
	for range 3 {
		var resp *http.Response
		if resp, err = client.Post(base+"/v1/mailing-list", "", nil); err == nil { // want `\(nokey\)`
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}

func Save(base string) (err error) {
	for range 3 {
		var resp *http.Response
		if resp, err = client.Post(base+"/search/saved", "", nil); err == nil { // want `\(nokey\)`
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
