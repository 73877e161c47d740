package a

import (
	"math/rand/v2"
	"net/http"
	"time"

	"example.com/lib/logrus"
)

var client = &http.Client{Timeout: time.Second}

func Pay(url string) (err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url+"/v1/charges", nil)
		logrus.Dump(req)
		var resp *http.Response
		if resp, err = client.Do(req); err == nil { // want `nokey`
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
