package notimeout

import (
	"context"
	"net/http"
)

func AskForEvents(req *http.Request) { req.Header.Set("Accept", "text/event-stream") }

// Relay may be handed a request for a stream.
func Relay(req *http.Request) (*http.Response, error) {
	return http.DefaultClient.Do(req.WithContext(context.Background())) // no fix
}
