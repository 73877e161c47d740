package poll

import (
	"net/http"
	"net/url"
	"strconv"
)

var client = &http.Client{}

func call(address string, form url.Values) error {
	resp, err := client.PostForm(address, form) // no fix
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func Hello(address string) error { return call(address, nil) }

func Next(address string, hold int) error {
	return call(address, url.Values{"timeout": {strconv.Itoa(hold)}})
}
