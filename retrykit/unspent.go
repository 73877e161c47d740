package retrykit

import (
	"bytes"
	"io"
	"strings"
)

// Unspent returns a reader of what body holds, and leaves body as it is for the
// next attempt. It can do that for a *bytes.Buffer, a *bytes.Reader and a
// *strings.Reader, and returns any other body itself.
func Unspent(body io.Reader) io.Reader {
	switch b := body.(type) {
	case *bytes.Buffer:
		return bytes.NewReader(b.Bytes())
	case *bytes.Reader:
		fresh := *b
		return &fresh
	case *strings.Reader:
		fresh := *b
		return &fresh
	}
	return body
}
