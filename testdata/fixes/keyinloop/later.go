package keyinloop

import "crypto/rand"

// refund is as the fix of another retry has left it.
func refund(url string) bool {
	return refundWithKey(url, rand.Text())
}

// refundWithKey is refund with the idempotency key that all attempts share.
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
