package retrykit

import (
	"bytes"
	"net/http"
	"unicode"
)

const keyHeader = "Idempotency-Key"

// vendorKeys are the keys whose names do not say so, in lower case and without
// separators. A bare Client-Token is left out, since some servers take it for a
// credential.
var vendorKeys = []string{
	"callerreference", "clientorderid", "clientrequesttoken", "customertransactionid", "insertid",
	"natsmsgid", "paypalrequestid", "repeatabilityrequestid", "webhookid", "xamznclienttoken",
	"xlineretrykey", "xuniquetransactionid",
}

// keyOf returns the idempotency key in header, under any vendor's name for it.
func keyOf(header http.Header) string {
	for name, values := range header {
		if len(values) > 0 && values[0] != "" && isKeyName(name) {
			return values[0]
		}
	}
	return ""
}

func isKeyName(name string) bool {
	folded := make([]byte, 0, 64)
	for _, c := range []byte(name) {
		if c != '-' && c != '_' {
			folded = append(folded, byte(unicode.ToLower(rune(c))))
		}
	}
	for _, key := range vendorKeys {
		if string(folded) == key {
			return true
		}
	}
	isDelivery := bytes.HasPrefix(folded, []byte("x")) && bytes.HasSuffix(folded, []byte("delivery")) // X-GitHub-Delivery
	return isDelivery || bytes.Contains(folded, []byte("idempoten")) || bytes.Contains(folded, []byte("dedup"))
}
