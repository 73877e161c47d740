package nokey

import (
	"net/http"
	"net/url"
	"strings"
	"time"
)

func Post(url string) error {
	for range 3 {
		if answered(client.Post(url, "text/plain", strings.NewReader("pay"))) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Form(target string) error {
	for range 3 {
		if answered(client.PostForm(target, url.Values{"amount": {"5"}})) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func ByValue(url string) error {
	own := http.Client{Timeout: time.Second}
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
		if answered(own.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func AlsoUnbounded(url string) error {
	for range 3 {
		if answered(http.Post(url, "text/plain", strings.NewReader("pay"))) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Labelled(url string) error {
	idempotencyKey := "taken"
	// This comment stays with the loop.
attempts:
	for range 3 {
		if !answered(client.Post(url, idempotencyKey, strings.NewReader("pay"))) {
			pause()
			continue attempts
		}
		return nil
	}
	return errGaveUp
}

func Goto(url string) error {
	left := 3
again:
	if answered(client.Post(url, "text/plain", strings.NewReader("pay"))) {
		return nil
	}
	if left--; left > 0 {
		pause()
		goto again
	}
	return errGaveUp
}

func FirstAbove(url string) error {
	ok := answered(client.Post(url, "text/plain", strings.NewReader("pay")))
	for i := 0; !ok && i < 2; i++ {
		pause()
		ok = answered(client.Post(url, "text/plain", strings.NewReader("pay")))
	}
	if !ok {
		return errGaveUp
	}
	return nil
}

func Callback(url string) error {
	return retry(func() bool {
		return answered(client.Post(url, "text/plain", strings.NewReader("pay")))
	})
}

func Closure(url string) error {
	attempt := func() bool {
		return answered(client.Post(url, "text/plain", strings.NewReader("pay")))
	}
	for range 3 {
		if attempt() {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func EachItem(url string, items []string) {
	for _, item := range items {
		for range 3 {
			if answered(client.Post(url, "text/plain", strings.NewReader(item))) {
				break
			}
			pause()
		}
	}
}

func OneAfterAnother(url string, items []string) {
	for range 3 {
		if answered(client.Post(url, "text/plain", strings.NewReader(items[0]))) {
			break
		}
		pause()
	}
	for range 3 {
		if answered(client.Post(url, "text/plain", strings.NewReader(items[1]))) {
			break
		}
		pause()
	}
}

func ClosureForEachItem(url string, items []string) {
	send := func(item string) error {
		resp, err := client.Post(url, "text/plain", strings.NewReader(item))
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}
	for _, item := range items {
		for range 3 {
			if send(item) == nil {
				break
			}
			pause()
		}
	}
}

func attempts(yield func() bool) {
	for i := 0; i < 3 && yield(); i++ {
		pause()
	}
}

func Iterator(url string) error {
	for range attempts {
		if answered(client.Post(url, "text/plain", strings.NewReader("pay"))) {
			return nil
		}
	}
	return errGaveUp
}

func RecursiveClosure(url string) error {
	var try func(left int) error
	try = func(left int) error {
		if answered(client.Post(url, "text/plain", strings.NewReader("pay"))) {
			return nil
		}
		if left == 0 {
			return errGaveUp
		}
		pause()
		return try(left - 1)
	}
	return try(2)
}

// FirstFarAbove makes its first attempt outside the block that has the loop.
func FirstFarAbove(url string, retries int) error {
	resp, err := client.Post(url, "text/plain", strings.NewReader("pay"))
	if err != nil {
		for range retries {
			pause()
			if resp, err = client.Post(url, "text/plain", strings.NewReader("pay")); err == nil {
				break
			}
		}
	}
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
