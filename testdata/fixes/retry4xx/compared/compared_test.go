package compared

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
)

func TestTheErrorEqualsAPlainOne(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if err := fetch(server.URL); !reflect.DeepEqual(err, errors.New("404 Not Found")) {
		t.Errorf("error %#v", err)
	}
}
