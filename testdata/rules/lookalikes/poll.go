package lookalikes

import (
	"net/http"
	"time"
)

func awaitExport(u string) error {
	for retries := 0; ; retries++ {
		state, err := send("GET", u, nil)
		if err != nil {
			return err
		}
		if string(state) == "done" {
			return nil
		}
		time.Sleep(2 * time.Second)
	}
}

func awaitResult(u string) (*http.Response, error) {
	resp, err := client.Get(u)
	if err == nil && resp.StatusCode == http.StatusAccepted {
		resp.Body.Close()
		time.Sleep(time.Second)
		return awaitResult(u)
	}
	return resp, err
}

func awaitDeletion(u string) error {
	for range time.Tick(time.Second) {
		resp, err := client.Head(u)
		if err != nil {
			return err
		}
		if resp.StatusCode != http.StatusOK {
			break
		}
	}
	return nil
}

func awaitBuild(u string) error {
	for {
		resp, err := client.Get(u)
		for left := 3; err != nil && left > 0; left-- {
			time.Sleep(time.Second) // want "no jitter"
			resp, err = client.Get(u)
		}
		if err != nil {
			return err
		}
		if resp.Header.Get("X-State") == "built" {
			return nil
		}
		time.Sleep(time.Minute)
	}
}
