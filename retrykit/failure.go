package retrykit

import (
	"errors"
	"fmt"
	"net/http"
)

// Failure returns what went wrong in an attempt that is to be the last: err, or
// else an error that names the status of resp. Either may be nil, and the
// result never is. It closes the body of resp.
func Failure(resp *http.Response, err error) error {
	if resp != nil && resp.Body != nil {
		_ = resp.Body.Close()
	}
	switch {
	case err != nil:
		return err
	case resp != nil:
		return WithStatus(resp, fmt.Errorf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode)))
	}
	return errors.New("the attempt failed")
}
