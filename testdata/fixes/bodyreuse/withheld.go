package bodyreuse

import (
	"bytes"
	"io"
	"net/http"
)

func Stream(url string, body io.Reader) error {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if answered(client.Do(req)) { // no fix
			return nil
		}
		pause()
	}
	return errGaveUp
}

func BufferUsedAgain(url string) error {
	body := bytes.NewBufferString("report")
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if answered(client.Do(req)) { // no fix
			return Stream(url, body)
		}
		pause()
	}
	return errGaveUp
}
