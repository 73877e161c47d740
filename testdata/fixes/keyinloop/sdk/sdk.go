package sdk

import (
	"crypto/rand"
	"net/http"
	"net/url"
)

type Order struct {
	Item        string
	ClientToken *string
}

func Place(client *http.Client, address string, order *Order) error {
	form := url.Values{"Item": {order.Item}}
	if order.ClientToken != nil {
		form.Set("ClientToken", *order.ClientToken)
	} else {
		form.Set("ClientToken", rand.Text())
	}
	resp, err := client.PostForm(address, form)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
