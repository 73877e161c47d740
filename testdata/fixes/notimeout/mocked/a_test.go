package mocked

import (
	"net/http"
	"testing"
)

func TestTheDefaultClientStillServes(t *testing.T) {
	http.DefaultClient.Transport = http.NewFileTransport(http.Dir("."))
	if _, err := ReadA("file:///a.go"); err != nil {
		t.Error(err)
	}
}
