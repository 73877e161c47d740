// Package printable keeps text from the user's code from acting on a terminal or a log.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Line returns s as one line of plain text: line ends, escape codes, direction
// overrides and other invisible characters are spelled as in a Go string.
func Line(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
