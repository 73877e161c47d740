package printable_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/report/printable"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		`POST /größe/日本 'a' "b" \c`: `POST /größe/日本 'a' "b" \c`,
		"two\r\nlines":              `two\r\nlines`,
		"\x1b[31mred":               `\x1b[31mred`,
		"a\u202eb\u2028":            `a\u202eb\u2028`,
		"bad \xff byte":             "bad \ufffd byte",
	} {
		assert.Equal(t, want, printable.Line(text))
	}
}
