package fixeddelay

import (
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

func fetch(u string) error {
	resp, err := client.Get(u)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
