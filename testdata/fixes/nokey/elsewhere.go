package nokey

import (
	"net/http"
	"strings"
)

func exchange(req *http.Request) bool { return answered(client.Do(req)) }

func postElsewhere(url string) bool {
	return answered(client.Post(url, "text/plain", strings.NewReader("pay")))
}
