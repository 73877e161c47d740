package nokey

import (
	"log"
	"net/http"
	"strings"
)

func NewPayment(url string) (*http.Request, error) {
	return http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
}

func UncheckedRequest(url string) (err error) {
	for range 3 {
		var req *http.Request
		req, err = NewPayment(url)
		log.Print(req.URL)
		if answered(client.Do(req)) {
			return err
		}
		pause()
	}
	return errGaveUp
}

func Insist(req *http.Request) error {
	for range 3 {
		if answered(client.Do(req)) {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func RequestFromCaller(url string) error {
	req, err := NewPayment(url)
	if err != nil {
		return err
	}
	return Insist(req)
}

func remit(
	url string,
	cents int,
) bool {
	return answered(client.Post(url, "text/plain", strings.NewReader(strings.Repeat("c", cents))))
}

func ParametersOnTheirOwnLines(url string) error {
	return retry(func() bool {
		return remit(
			url,
			5,
		)
	})
}

func upload(url string, packed bool) bool {
	var req *http.Request
	var err error
	if packed {
		req, err = http.NewRequest(http.MethodPost, url, strings.NewReader("p"))
	} else {
		req, err = http.NewRequest(http.MethodPost, url, strings.NewReader("pay"))
	}
	if err != nil {
		return false
	}
	req.Header.Add("Accept", "text/plain")

	return answered(client.Do(req))
}

func MadeInTwoWays(url string) error {
	return retry(func() bool { return upload(url, len(url) > 80) })
}
