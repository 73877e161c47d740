package retry4xx

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"
)

var debugf = log.Printf

func AnnouncedByNumber(url string) (err error) {
	for try := 0; try < 4; try++ {
		if err = fetch(url); err == nil {
			return nil
		}
		debugf("Retry download %d/%d: %v", try, 4, err)
		time.Sleep(pause())
	}
	return err
}

func exchange(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return fmt.Errorf("no reply: %v", err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	return nil
}

func TwoExchanges(url string) (err error) {
	both := func() error {
		if err := exchange(url + "/start"); err != nil {
			return err
		}
		return exchange(url + "/status")
	}
	for range 4 {
		if err = both(); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}
