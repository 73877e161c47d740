package retrykit

import (
	"context"
	"errors"
	"net/http"
)

// Why returns the reason for which the call with these results was given up, or
// "" if it was not. Either argument may be nil.
func Why(resp *http.Response, err error) Reason {
	var gaveUp *Error
	if errors.As(err, &gaveUp) {
		return gaveUp.Reason
	}
	if resp == nil || resp.Request == nil {
		return ""
	}
	if v, ok := resp.Request.Context().Value(verdictKey{}).(verdict); ok && v.request == resp.Request {
		return v.reason
	}
	return ""
}

// A verdict travels in the context of a response's request, since the body may
// get wrapped and the headers passed on. It names that request, because the
// context may be used again for another.
type verdict struct {
	request *http.Request
	reason  Reason
}

type verdictKey struct{}

func setReason(resp *http.Response, reason Reason) {
	req := new(http.Request)
	ctx := context.WithValue(resp.Request.Context(), verdictKey{}, verdict{req, reason})
	*req = *resp.Request.WithContext(ctx)
	resp.Request = req
}
