package idempotency

import (
	"errors"
	"strings"
)

const maxKeySize = 255

// parseKey returns the key in the values of an Idempotency-Key header. It is a
// quoted string as in RFC 8941, or bare; "abc" and abc are one key.
func parseKey(values []string) (string, error) {
	if len(values) != 1 {
		return "", errors.New("there must be exactly one Idempotency-Key header")
	}
	key := strings.Trim(values[0], " \t")
	if strings.HasPrefix(key, `"`) {
		var ok bool
		if key, ok = unquote(key); !ok {
			return "", errors.New("the Idempotency-Key begins with a quote, but is not one quoted string")
		}
	}
	if key == "" || len(key) > maxKeySize {
		return "", errors.New("the Idempotency-Key must have 1 to 255 bytes")
	}
	if strings.ContainsFunc(key, func(c rune) bool { return c < ' ' || c > '~' }) {
		return "", errors.New("the Idempotency-Key must be printable ASCII")
	}
	return key, nil
}

// unquote reads a string that begins with a quote. Within it, a backslash
// escapes a quote or a backslash.
func unquote(s string) (text string, ok bool) {
	var b strings.Builder
	b.Grow(len(s))
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '"':
			return b.String(), i == len(s)-1
		case '\\':
			if i++; i == len(s) || s[i] != '"' && s[i] != '\\' {
				return "", false
			}
		}
		b.WriteByte(s[i])
	}
	return "", false
}
