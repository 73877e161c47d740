package bodyreuse

import (
	"bytes"
	"io"
	"net/http"
	"strings"
)

func OneRequest(url string) error {
	req, _ := http.NewRequest(http.MethodPut, url, strings.NewReader("report"))
	for range 3 {
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func OneReader(url string) error {
	body := strings.NewReader("report")
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func OneBuffer(url string) error {
	var body bytes.Buffer
	body.WriteString("report")
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, &body)
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Interface(url string) error {
	var body io.Reader = bytes.NewBufferString("report")
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func AlsoUnkeyedAndUnbounded(url string) error {
	req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("report"))
	for range 3 {
		if answered(http.DefaultClient.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func Callback(url string) error {
	req, _ := http.NewRequest(http.MethodPut, url, strings.NewReader("report"))
	return retry(func() bool {
		return answered(client.Do(req))
	})
}
