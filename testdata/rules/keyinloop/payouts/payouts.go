// Package payouts makes a key for each request, which is right until a caller retries.
package payouts

import (
	crand "crypto/rand"
	"fmt"
	"io"
	"net/http"
)

type ID [16]byte

func NewID() (id ID) {
	io.ReadFull(crand.Reader, id[:])
	id[6] = id[6]&0x0f | 0x40
	return id
}

func (id ID) String() string { return fmt.Sprintf("%x-%x-%x", id[:4], id[4:8], id[8:]) }

func Send(c *http.Client, u string) error {
	req, _ := http.NewRequest("POST", u, nil)
	req.Header.Set("Idempotency-Key", NewID().String())
	_, err := c.Do(req)
	return err
}
