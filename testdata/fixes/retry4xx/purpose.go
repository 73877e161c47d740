package retry4xx

import (
	"fmt"
	"log"
	"net/http"
	"slices"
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

var (
	passing = map[int]bool{
		http.StatusGone:                true,
		http.StatusInternalServerError: true,
	}
	lagging = []int{
		http.StatusUnprocessableEntity, // until the index has caught up
		http.StatusInternalServerError,
	}
)

func Listed(url string) error {
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		if resp.Body.Close(); resp.StatusCode == http.StatusOK {
			return nil
		}
		if !passing[resp.StatusCode] {
			return fmt.Errorf("%s: %s", url, resp.Status)
		}
		time.Sleep(pause())
	}
	return fmt.Errorf("%s still fails", url)
}

func ListedForAReason(url string) error {
	for range 3 {
		resp, err := client.Get(url) // no fix
		if err != nil {
			return err
		}
		if resp.Body.Close(); !slices.Contains(lagging, resp.StatusCode) {
			return nil
		}
		time.Sleep(pause())
	}
	return fmt.Errorf("%s still fails", url)
}
