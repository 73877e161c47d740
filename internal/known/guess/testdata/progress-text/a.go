package a

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func check(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	var job struct{ Stage string }
	json.NewDecoder(resp.Body).Decode(&job)
	if job.Stage == "pending" {
		return errors.New("no")
	}
	return nil
}

// The error stands for a job that is not done, so this is a poll.
func Await(url string) {
	for check(url) != nil {
		time.Sleep(time.Second)
	}
}
