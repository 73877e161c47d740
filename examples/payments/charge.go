package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{}

func charge(api, cents string) error {
	var last error
	for attempt := 0; attempt < 3; attempt++ {
		req, err := http.NewRequest(http.MethodPost, api+"/v1/charges", strings.NewReader(cents))
		if err != nil {
			return err
		}
		resp, err := client.Do(req)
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
