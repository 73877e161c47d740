package nokey

import (
	"net/http"
	"strings"
)

// refund is as the fix of another retry has left it.
func refund(url string) error {
	return refundWithKey(url, "")
}

// refundWithKey is refund with the idempotency key that all attempts share.
func refundWithKey(url, key string) error {
	req, err := http.NewRequest(http.MethodPost, url, strings.NewReader("refund"))
	if err != nil {
		return err
	}
	if key != "" {
		req.Header["idempotency-key"] = []string{key}
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func SecondRetryOfAHelper(url string) (err error) {
	for range 3 {
		if err = refund(url); err == nil {
			break
		}
		pause()
	}
	return err
}
