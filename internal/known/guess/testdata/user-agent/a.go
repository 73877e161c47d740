package a

import (
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

var agents = []string{"Mozilla/5.0", "Opera/9.80"}

func anyAgent() string { return agents[rand.N(len(agents))] }

func Fetch(url string) (resp *http.Response, err error) {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		req, _ := http.NewRequest(http.MethodGet, url, nil)
		req.Header.Set("User-Agent", anyAgent())
		if resp, err = client.Do(req); err == nil {
			break
		}
	}
	return resp, err
}
