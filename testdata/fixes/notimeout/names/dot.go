package names

import . "net/http"

func Dot(url string) (*Response, error) {
	return Get(url)
}
