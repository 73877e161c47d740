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
