package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

func charge(api, cents string) error {
	var last error
	for attempt := 0; attempt < 3; attempt++ {
		resp, err := http.Post(api+"/v1/charges", "text/plain", strings.NewReader(cents))
		if err == nil {
			reply, _ := io.ReadAll(resp.Body)
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
			err = fmt.Errorf("charge: %s: %s", resp.Status, reply)
		}
		last = err
		time.Sleep(200 * time.Millisecond)
	}
	return last
}
