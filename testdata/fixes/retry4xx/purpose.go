package retry4xx

import (
	"fmt"
	"log"
	"net/http"
	"time"
)

func Named(url string) error {
	for range 3 {
		resp, err := client.Get(url) // no fix
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusForbidden {
			return nil
		}
		time.Sleep(pause())
	}
	return fmt.Errorf("%s is still forbidden", url)
}

func Announces(url string) error {
	var last error
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		last = fmt.Errorf("get: %s", resp.Status)
		time.Sleep(pause())
	}
	log.Printf("gave up after %d attempts", 3)
	return last
}
