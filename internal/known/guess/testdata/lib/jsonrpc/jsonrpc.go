// Package jsonrpc stands for a client of an RPC protocol.
package jsonrpc

import (
	"net/http"
	"strings"
)

func Call(client *http.Client, url, method string) error {
	resp, err := client.Post(url, "application/json", strings.NewReader(method))
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
