// Package words knows what the strings of a program mean on the wire: header
// and field names, URL paths, and the texts of errors and states.
package words

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Hole stands for the unknown part of a string that is partly known.
const Hole = "\x00"

// Fold lowers a name and drops its separators.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// bare is Fold, without any "prefix:".
func bare(name string) string { return Fold(name[strings.LastIndexByte(name, ':')+1:]) }

// RetryAfter reports whether a header is Retry-After.
func RetryAfter(header string) bool { return bare(header) == "retryafter" }

// Loopback matches the addresses and URLs of this machine, and the data sources of MySQL and PostgreSQL that name it.
var Loopback = regexp.MustCompile(`^([a-z+]+://([^/@]*@)?)?(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)($|[:/\x00])|^:[\d\x00]|^(http\+)?unix(gram|packet)?($|:)|^http://unix/|` +
	`@tcp\((localhost|127\.0\.0\.1)[:)]|(^| )host=(localhost|127\.0\.0\.1)( |$)`)

// MatchesPath reports whether the path of a URL with holes ends in a pattern, in which * stands for any one segment.
func MatchesPath(pattern, url string) bool {
	url, _, _ = strings.Cut(url, "?")
	want, have := strings.Split(strings.Trim(pattern, "/"), "/"), strings.Split(strings.TrimSuffix(url, "/"), "/")
	return len(have) >= len(want) && slices.EqualFunc(want, have[len(have)-len(want):], func(want, have string) bool {
		matches, _ := path.Match(want, have)
		return matches
	})
}
