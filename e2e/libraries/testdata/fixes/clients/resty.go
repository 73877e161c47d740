package clients

import (
	"net/http"
	"time"

	"github.com/go-resty/resty/v2"
)

func restyOrder(url string) error {
	client := resty.New().SetRetryCount(3)
	client.SetTransport(http.DefaultTransport)
	client.AddRetryCondition(func(r *resty.Response, err error) bool {
		return err != nil || r.IsError()
	})
	_, err := client.R().
		SetBody("tea").
		Post(url + "/orders")
	return err
}

func restyAnyBadStatus(url string) error {
	client := resty.New().SetTransport(http.DefaultTransport).SetTimeout(time.Minute).SetRetryCount(3).AddRetryAfterErrorCondition()
	_, err := client.R().Get(url)
	return err
}

var sharedClient = resty.New()

func restyShared(url string) error {
	_, err := sharedClient.R().Get(url)
	return err
}

func anyFailure(r *resty.Response, err error) bool {
	return err != nil || r.IsError()
}

func restyNamedCondition(url string) error {
	client := resty.New().SetTransport(http.DefaultTransport).SetTimeout(time.Minute).SetRetryCount(3).AddRetryCondition(anyFailure)
	_, err := client.R().Get(url)
	return err
}
