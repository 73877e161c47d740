package keyinloop

import "crypto/rand"

func refund(url string) bool {
	return refundWithKey(url, rand.Text())
}

// refundWithKey is what the fix of another retry has left.
func refundWithKey(url, key string) bool { return payAs(url, key) }

func SecondRetryOfAHelper(url string) error {
	for range 3 {
		if refund(url) {
			return nil
		}
		pause()
	}
	return errGaveUp
}
