package lint

import (
	"go/token"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Place is where a finding stands in the Go file that the user edits, whatever //line comments say.
type Place struct {
	File         string
	Line, Column int    // from 1; the column counts bytes
	Text         string // of the line, without its end
}

// Before returns the text of the line that precedes the finding.
func (p Place) Before() string { return p.Text[:min(p.Column-1, len(p.Text))] }

// lines splits files into lines, each file once.
type lines struct {
	sources map[string][]byte
	split   map[string][]string
}

func newLines(sources map[string][]byte) *lines { return &lines{sources, map[string][]string{}} }

func (l *lines) placeOf(pkg *packages.Package, pos token.Pos) Place {
	at := pkg.Fset.PositionFor(pos, false)
	if !slices.Contains(pkg.GoFiles, at.Filename) {
		at = pkg.Fset.Position(pos) // cgo's output, which points back at the user's file
	}
	place := Place{File: at.Filename, Line: max(at.Line, 1), Column: max(at.Column, 1)}
	if text := l.of(at.Filename); place.Line <= len(text) && slices.Contains(pkg.GoFiles, at.Filename) {
		place.Text = strings.TrimSuffix(text[place.Line-1], "\r")
	}
	return place
}

func (l *lines) of(file string) []string {
	if l.split[file] == nil {
		source, ok := l.sources[file]
		if !ok {
			source, _ = os.ReadFile(file) // a finding is still of use without its line
		}
		l.split[file] = strings.Split(string(source), "\n")
	}
	return l.split[file]
}
