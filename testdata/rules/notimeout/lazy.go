package notimeout

import "net/http"

type preparedOnce struct{ web *http.Client }

// Prepare is the only code that sets the client.
func (c *preparedOnce) Prepare() {
	if c.web != nil {
		return
	}
	c.web = &http.Client{}
}

func (c *preparedOnce) Fetch(url string) (*http.Response, error) {
	return c.web.Get(url) // want "can hang for ever"
}
