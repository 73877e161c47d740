package notimeout

import (
	"net/http"

	"example.com/fixes/notimeout/api"
)

var shared = &http.Client{}

type embedding struct{ http.Client }

type doer interface {
	Do(*http.Request) (*http.Response, error)
}

func Function(url string) (*http.Response, error) {
	return http.Get(url)
}

func Shared(url string) (*http.Response, error) {
	return shared.Get(url)
}

func Literal(url string) (*http.Response, error) {
	return (&http.Client{}).Get(url)
}

func ByValue(url string) (*http.Response, error) {
	var client http.Client
	return client.Get(url)
}

func Embedded(url string) (*http.Response, error) {
	return new(embedding).Get(url)
}

func Interface(url string) (*http.Response, error) {
	var d doer = shared
	req, _ := http.NewRequest(http.MethodGet, url, nil)
	return d.Do(req)
}

func HandedOn(url string) (*http.Response, error) {
	return api.Fetch(http.DefaultClient, url)
}

func LongPoll(url string) (*http.Response, error) {
	return http.Get(url + "/pods?watch=true") // no fix
}

func Events(url string) (*http.Response, error) {
	req, _ := http.NewRequest(http.MethodGet, url, nil)
	req.Header.Set("Accept", "text/event-stream")
	return http.DefaultClient.Do(req) // no fix
}
