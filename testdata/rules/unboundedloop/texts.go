package unboundedloop

import (
	"net/rpc"
	"strings"
)

// The text has the word "waiting", but it is about the connection and not about a job.
func whileHeadersAreLate(c *rpc.Client, message string) error {
	for { // want "for as long as it fails"
		err := c.Call("Chat.Post", message, nil)
		if err == nil || !strings.Contains(err.Error(), "timeout awaiting response headers") {
			return err
		}
	}
}
