package names

import (
	"net/http"
)

func Taken(retrykit string) (*http.Response, error) {
	return http.Get(retrykit)
}
