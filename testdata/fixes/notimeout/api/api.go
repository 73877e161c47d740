package api

import "net/http"

func Fetch(client *http.Client, url string) (*http.Response, error) {
	return client.Get(url)
}
