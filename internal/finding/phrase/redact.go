package phrase

import (
	"regexp"
	"unicode"
)

var (
	// segment matches a segment of a path that is long enough to be a token, with its slash.
	segment = regexp.MustCompile(`/[\w:.~+=%@-]{16,}`)
	// run matches a stretch that no mark divides into words.
	run = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// Redact replaces each segment of a path in some text by *, if it looks like a token. Webhooks have their secret there, as in
// /services/T0/B0/aB3dE5fG7hI9jK1lM3nO5pQ7 and /bot123456:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw, and findings end up in CI logs.
func Redact(text string) string {
	return segment.ReplaceAllStringFunc(text, func(s string) string {
		if looksRandom(s) {
			return "/*"
		}
		return s
	})
}

// looksRandom reports whether a text falls into pieces that are too short for words. A name such as
// batchUpdateOAuth2Clients or 2010-04-01.json has long pieces, or few; hex, base64 and UUIDs have many short ones.
func looksRandom(text string) bool {
	const longestWord = 24
	chars, pieces := 0, 0
	parts := run.FindAllString(text, -1)
	for _, part := range parts {
		length := 0
		for i, r := range part {
			if i == 0 || startsPiece(rune(part[i-1]), r) {
				pieces, length = pieces+1, 0
			}
			length++
			if length >= longestWord {
				return true
			}
		}
		chars += len(part)
	}
	// Short words with marks between them, as in b2_get_upload_part_url, do not count.
	const fewest, wordLength = 4, 4
	return pieces-len(parts) >= fewest && chars < pieces*wordLength
}

// startsPiece reports whether a letter or digit starts a new word or number, given the one before it.
func startsPiece(before, r rune) bool {
	return unicode.IsDigit(before) != unicode.IsDigit(r) || unicode.IsLower(before) && unicode.IsUpper(r)
}
