package lookalikes

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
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

func awaitTask(u string) error {
	for {
		reply, err := send("GET", u, nil)
		if err != nil {
			return err
		}
		var task struct{ Code int }
		if err := json.Unmarshal(reply, &task); err != nil {
			return err
		}
		if task.Code == http.StatusOK {
			return nil
		}
		if task.Code >= http.StatusBadRequest {
			return errors.New("the task failed")
		}
		time.Sleep(time.Second)
	}
}

func askPatiently(u string) (reply []byte, err error) {
	for range 3 {
		var resp *http.Response
		if resp, err = client.Get(u); err == nil {
			defer resp.Body.Close()
			return io.ReadAll(resp.Body)
		}
		time.Sleep(rand.N(time.Second))
	}
	return nil, err
}

// The waits of the retry within each turn do not make a retry of the poll.
func awaitThroughARetry(u string) {
	for {
		if state, _ := askPatiently(u); string(state) == "done" {
			return
		}
		time.Sleep(time.Second)
	}
}
