package retrykit

import (
	"crypto/rand"
	"fmt"
)

// NewKey returns a new idempotency key, a random UUID. Make it once for an
// operation, before the first attempt.
func NewKey() string {
	var b [16]byte
	if _, err := rand.Read(b[:]); err != nil {
		// A key that might repeat would have a server drop a real operation.
		panic("retrykit: no randomness for a key: " + err.Error())
	}
	b[6] = b[6]&0x0f | 0x40 // version 4
	b[8] = b[8]&0x3f | 0x80 // RFC 9562 variant
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
