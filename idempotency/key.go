package idempotency

import (
	"errors"
	"regexp"
	"strings"
)

const maxKeySize = 255

// parseKey returns the key in the values of an Idempotency-Key header. It is a
// quoted string as in RFC 8941, whose parameters are ignored, or it is bare. So
// "abc", "abc";v=1 and abc are one key.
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
	if !isPrintable(key) {
		return "", errors.New("the Idempotency-Key must be printable ASCII")
	}
	return key, nil
}

func isPrintable(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return c < ' ' || c > '~' })
}

// parameters matches those of an item in RFC 8941, such as ;v=1;note="a b".
var parameters = regexp.MustCompile(`^(; *[a-z*][a-z0-9_.*-]*(=("([^"\\]|\\["\\])*"|[^\s",;]+))?)+$`)

// unquote reads a string that begins with a quote, and skips its parameters.
// Within it, a backslash escapes a quote or a backslash.
func unquote(s string) (text string, ok bool) {
	var b strings.Builder
	b.Grow(len(s))
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '"':
			return b.String(), i == len(s)-1 || parameters.MatchString(s[i+1:])
		case '\\':
			if i++; i == len(s) || s[i] != '"' && s[i] != '\\' {
				return "", false
			}
		}
		b.WriteByte(s[i])
	}
	return "", false
}
