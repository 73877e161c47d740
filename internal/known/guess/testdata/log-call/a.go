package a

import (
	"math/rand/v2"
	"net/http"
	"time"
)

type Logger interface{ Dump(req *http.Request) }

var client = &http.Client{Timeout: time.Second}

func Pay(log Logger, url string) (err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url+"/v1/charges", nil)
		log.Dump(req)
		var resp *http.Response
		if resp, err = client.Do(req); err == nil { // want `nokey`
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
