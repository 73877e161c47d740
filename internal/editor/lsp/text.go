package lsp

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// An Encoding is the unit in which a [Position] counts characters: "utf-8", "utf-32", or else UTF-16.
type Encoding string

func (e Encoding) units(r rune) int {
	switch e {
	case "utf-8":
		return utf8.RuneLen(r)
	case "utf-32":
		return 1
	}
	return utf16.RuneLen(r)
}

// Width returns the length of a text.
func (e Encoding) Width(text string) (width int) {
	for _, r := range text {
		width += e.units(r)
	}
	return width
}

// Position returns the position of a byte in a text.
func (e Encoding) Position(text string, offset int) Position {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	return Position{Line: strings.Count(text[:start], "\n"), Character: e.Width(text[start:offset])}
}

// Offset returns how many bytes of a text stand before a position. One past the end of its line stands for that end.
func (e Encoding) Offset(text string, p Position) int {
	rest := text
	for range p.Line {
		var found bool
		if _, rest, found = strings.Cut(rest, "\n"); !found {
			return len(text)
		}
	}
	start := len(text) - len(rest)
	line, _, _ := strings.Cut(rest, "\n")
	line = strings.TrimSuffix(line, "\r")
	width := 0
	for i, r := range line {
		if width >= p.Character {
			return start + i
		}
		width += e.units(r)
	}
	return start + len(line)
}

// Replace returns a text with something else in a range of it.
func (e Encoding) Replace(text string, r Range, with string) string {
	start := e.Offset(text, r.Start)
	return text[:start] + with + text[max(start, e.Offset(text, r.End)):]
}

// Diff returns the edits that turn one text into another. They replace whole lines, and so never split a CRLF.
func (e Encoding) Diff(before, after string) (edits []TextEdit) {
	for _, edit := range udiff.Lines(before, after) {
		edits = append(edits, TextEdit{Range{e.Position(before, edit.Start), e.Position(before, edit.End)}, edit.New})
	}
	return edits
}

// AsShown returns the content of a file as an editor holds it, which is without a byte order mark.
func AsShown(content []byte) string { return strings.TrimPrefix(string(content), "\uFEFF") }
