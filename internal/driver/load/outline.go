package load

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// outline returns Go source that declares the same things on the same lines, but with its
// function bodies and composite literals emptied and the text of its line comments gone.
// Skipping bytes is many times faster than parsing and checking them.
func outline(src []byte) []byte {
	out := make([]byte, 0, len(src)/4)
	var (
		copied  int    // src up to here is dealt with
		code    []byte // src through the last byte that is not space or comment
		counted bool   // the next literal is a [...]T, whose elements decide its type
	)
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c <= ' ':
			continue
		case c == '/':
			end := skipText(src, i)
			if bytes.HasPrefix(src[i:], []byte("// ")) {
				out, copied = append(out, src[copied:i]...), end+1
			}
			i = end
			continue
		case c == '"', c == '\'', c == '`':
			i = skipText(src, i)
		case c == ']':
			counted = counted || bytes.HasSuffix(code, []byte("..."))
		case c != '{' || endsInKeyword(code, "struct") || endsInKeyword(code, "interface"):
		case counted:
			counted = false
		default:
			end := skipBlock(src, i)
			out = append(out, src[copied:i+1]...)
			out = append(out, bytes.Repeat([]byte("\n"), bytes.Count(src[i:end], []byte("\n")))...)
			copied, i = end, end
		}
		code = src[:min(i+1, len(src))]
	}
	return append(out, src[copied:]...)
}

func endsInKeyword(code []byte, keyword string) bool {
	rest, ok := bytes.CutSuffix(code, []byte(keyword))
	last, _ := utf8.DecodeLastRune(rest)
	return ok && last != '_' && !unicode.IsLetter(last) && !unicode.IsDigit(last)
}

// skipBlock returns the index of the brace that closes the one at i, or len(src).
func skipBlock(src []byte, i int) int {
	for depth := 0; i < len(src); i++ {
		switch src[i] {
		case '"', '\'', '`', '/':
			i = skipText(src, i)
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(src)
}

// skipText returns the index of the last byte of the string, rune or comment at i. A division is one byte long.
func skipText(src []byte, i int) int {
	through := func(from int, end string) int {
		if n := bytes.Index(src[from:], []byte(end)); n >= 0 {
			return from + n + len(end) - 1
		}
		return len(src)
	}
	switch rest := src[i:]; {
	case bytes.HasPrefix(rest, []byte("//")):
		return through(i, "\n") - 1
	case bytes.HasPrefix(rest, []byte("/*")):
		return through(i+2, "*/")
	case rest[0] == '`':
		return through(i+1, "`")
	case rest[0] == '/':
		return i
	}
	quote := src[i]
	for i++; i < len(src) && src[i] != quote; i++ {
		if src[i] == '\\' {
			i++
		}
	}
	return i
}
