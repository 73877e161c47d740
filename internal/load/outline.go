package load

import "bytes"

// outline returns Go source with its function bodies emptied and the text of its line comments
// gone. Every declaration stays on its line. Skipping bytes is many times faster than parsing them.
func outline(src []byte) []byte {
	out := make([]byte, 0, len(src)/4)
	var (
		copied      int  // src up to here is dealt with
		depth       int  // of brackets of all kinds
		inSignature bool // after a top-level "func", until its body or the end of its line
	)
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"', '\'', '`', '/':
			end := skipText(src, i)
			if bytes.HasPrefix(src[i:], []byte("// ")) {
				out, copied = append(out, src[copied:i]...), end+1
			}
			i = end
		case '\n':
			if depth == 0 {
				inSignature = bytes.HasPrefix(src[i+1:], []byte("func "))
			}
		case ';':
			inSignature = inSignature && depth > 0
		case '{':
			if !inSignature || depth > 0 || opensType(src[:i]) {
				depth++
				break
			}
			end := skipBlock(src, i)
			out = append(out, src[copied:i+1]...)
			for range bytes.Count(src[i:end], []byte("\n")) {
				out = append(out, '\n')
			}
			copied, i, inSignature = end, end, false
		case '(', '[':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	return append(out, src[copied:]...)
}

// opensType reports whether a brace that follows code belongs to a struct or interface type.
func opensType(code []byte) bool {
	code = bytes.TrimRight(code, " \t")
	word := code[bytes.LastIndexAny(code, " \t\n)]*-")+1:]
	return string(word) == "struct" || string(word) == "interface"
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
