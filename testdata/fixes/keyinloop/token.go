package keyinloop

import "example.com/fixes/keyinloop/sdk"

func place(url string, order *sdk.Order) error {
	return retry(func() bool { return sdk.Place(client, url, order) == nil })
}

func MadeUpByTheSDK(url string) error { return place(url, &sdk.Order{Item: "tea"}) }
