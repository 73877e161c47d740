package lookalikes

import (
	"net/http"
	"time"
)

// WatchIndex goes on after a success too. That the work which follows may panic does not make it a retry.
func WatchIndex(url string, seen chan<- string) {
	client := &http.Client{Timeout: time.Second}
	for {
		resp, err := client.Get(url)
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		resp.Body.Close()
		seen <- mustIndex(resp)
	}
}

func mustIndex(resp *http.Response) string {
	index := resp.Header.Get("Index")
	if index == "" {
		panic("the reply has no index")
	}
	return index
}
