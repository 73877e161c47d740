package retrykit

import (
	"net/http"
	"strings"
)

const keyHeader = "Idempotency-Key"

// vendorKeys are the keys whose names do not say so, in lower case and without
// separators. A bare Client-Token is left out, since some servers take it for a
// credential.
var vendorKeys = []string{
	"callerreference", "clientorderid", "clientrequesttoken", "customertransactionid", "insertid",
	"natsmsgid", "paypalrequestid", "repeatabilityrequestid", "webhookid", "xamznclienttoken",
	"xforgejodelivery", "xgiteadelivery", "xgithubdelivery", "xgogsdelivery", "xlineretrykey",
	"xpayoutidempotency", "xuniquetransactionid",
}

// notKeys are the values of a switch, and of a variable that was never set.
var notKeys = []string{"", "true", "false", "yes", "no", "on", "off", "none", "null", "nil", "<nil>", "undefined"}

// keyOf returns the idempotency key in header, under any vendor's name for it.
// To take another header for a key would repeat a write, so a doubtful one is none.
func keyOf(header http.Header) string {
	for name, values := range header {
		if len(values) > 0 && isKey(name, values[0]) {
			return values[0]
		}
	}
	return ""
}

func isKey(name, value string) bool {
	if isOneOf(strings.Trim(value, "\" \t"), notKeys...) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return c == '-' || c == '_' })
	joined := strings.Join(words, "")
	if isOneOf(joined, vendorKeys...) {
		return true
	}
	for i, word := range words {
		if !strings.Contains(word, "idempoten") && !strings.HasPrefix(word, "dedup") {
			continue
		}
		if last := len(words) - 1; i < last {
			// X-Dedup-Id names a key, and X-Dedup-Window does not.
			return isOneOf(words[last], "key", "id", "uuid", "token")
		}
		// IdempotencyKey names one too. A plain X-Dedupe may hold a key or a mode,
		// and only its value tells which.
		return strings.HasSuffix(word, "key") || looksLikeID(value)
	}
	return false
}

func looksLikeID(value string) bool {
	return len(value) >= 16 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, " ,;=")
}

func isOneOf(text string, list ...string) bool {
	for _, item := range list {
		if strings.EqualFold(text, item) {
			return true
		}
	}
	return false
}
