// The id of the message is a parameter, and no caller is in sight.
package parameter

import (
	"context"
	"sync"
)

type C struct {
	mu        sync.Mutex
	processed map[string]bool
	do        func([]byte) error
}

func (c *C) Handle(ctx context.Context, messageID string, body []byte) error {
	c.mu.Lock()
	dup := c.processed[messageID]
	c.processed[messageID] = true // want `is marked`
	c.mu.Unlock()
	if dup {
		return nil
	}
	return c.do(body)
}
