package fix

import (
	"bytes"
	"go/format"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// editsOf returns the edits of a finding's fix as offsets in its file, in order.
func editsOf(f lint.Finding) []udiff.Edit {
	var edits []udiff.Edit
	for _, e := range f.Fix.Edits {
		edits = append(edits, e.Edit)
	}
	udiff.SortEdits(edits)
	return edits
}

// merge adds the edits of one fix to others, or fails if they overlap. Identical edits count once.
func merge(edits, fix []udiff.Edit) ([]udiff.Edit, bool) {
	var added []udiff.Edit
	for _, e := range fix {
		if slices.Contains(edits, e) {
			continue
		}
		if slices.ContainsFunc(edits, func(other udiff.Edit) bool { return e.Start < other.End && other.Start < e.End }) {
			return edits, false
		}
		added = append(added, e)
	}
	return append(edits, added...), true
}

// rewrite applies edits to source, and keeps its byte order mark, its line ends and, if it had it, gofmt's layout.
func rewrite(source []byte, edits []udiff.Edit) ([]byte, error) {
	edited, err := udiff.ApplyBytes(source, edits)
	if err != nil {
		return nil, err
	}
	style := styleOf(source)
	edited = style.strip(edited)
	if plain := style.strip(source); bytes.Equal(plain, gofmt(plain)) {
		edited = gofmt(edited)
	}
	return style.restore(edited), nil
}

// gofmt formats source. What does not parse is left for the type check to refuse.
func gofmt(source []byte) []byte {
	if formatted, err := format.Source(source); err == nil {
		return formatted
	}
	return source
}

var bom, crlf, lf = []byte("\ufeff"), []byte("\r\n"), []byte("\n")

// A style is what an editor has added to a file. A file with mixed line ends keeps them as they are.
type style struct{ bom, crlf bool }

func styleOf(source []byte) style {
	return style{bytes.HasPrefix(source, bom), bytes.Count(source, crlf) == max(bytes.Count(source, lf), 1)}
}

func (s style) strip(source []byte) []byte {
	if s.crlf {
		source = bytes.ReplaceAll(source, crlf, lf)
	}
	return bytes.TrimPrefix(source, bom)
}

func (s style) restore(source []byte) []byte {
	if s.crlf {
		source = bytes.ReplaceAll(source, lf, crlf)
	}
	if s.bom {
		source = slices.Concat(bom, source)
	}
	return source
}
