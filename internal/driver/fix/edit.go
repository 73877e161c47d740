package fix

import (
	"bytes"
	"go/format"
	"maps"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// edits are changes to files, by name.
type edits map[string][]udiff.Edit

// A fix is a finding, with the edits that mend it.
type fix struct {
	lint.Finding
	edits edits
}

func fixOf(finding lint.Finding) fix {
	f := fix{finding, edits{}}
	for _, e := range finding.Fix.Edits {
		f.edits[e.File] = append(f.edits[e.File], e.Edit)
	}
	return f
}

func (f fix) files() []string { return slices.Sorted(maps.Keys(f.edits)) }

// dir returns the directory of the package that a fix edits.
func (f fix) dir() string { return filepath.Dir(f.Place.File) }

// home returns the finding's file if the fix edits that, and else one that it does.
func (f fix) home() string {
	if f.edits[f.Place.File] != nil {
		return f.Place.File
	}
	return f.files()[0]
}

// merge adds the edits of one fix, unless any overlaps those that are there. Identical edits count once.
func (all edits) merge(fix edits) bool {
	added := edits{}
	for name, list := range fix {
		for _, e := range list {
			if slices.Contains(all[name], e) {
				continue
			}
			if slices.ContainsFunc(all[name], func(other udiff.Edit) bool { return e.Start < other.End && other.Start < e.End }) {
				return false
			}
			added[name] = append(added[name], e)
		}
	}
	for name, list := range added {
		all[name] = append(all[name], list...)
	}
	return true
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
