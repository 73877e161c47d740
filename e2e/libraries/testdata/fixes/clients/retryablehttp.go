package clients

import (
	"net/http"

	"github.com/hashicorp/go-retryablehttp"
)

func retryableOrder(url string) error {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.HTTPClient.Transport = http.DefaultTransport
	req, err := retryablehttp.NewRequest(http.MethodPost, url+"/orders", []byte("tea"))
	if err != nil {
		return err
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
