// Package report writes findings in the command's formats.
package report

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report/printable"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Report is a result, with what a format needs to know of the run.
type Report struct {
	*lint.Result
	Dir     string // the working directory
	Version string
	All     []lint.Finding // with those that a baseline or an earlier revision accepts
	Since   string         // that revision
	Verbose bool           // a terminal folds nothing

	// The commands that would apply the fixes, record the findings and show the notes. Each is empty if it is no next step.
	FixCommand, BaselineCommand, VerboseCommand string
}

// Text returns one line for each finding.
func (r Report) Text() []byte {
	var out []byte
	for _, f := range r.Findings {
		out = fmt.Appendf(out, "%s\n", textLine(Position(r.Dir, f.Position), f))
	}
	return out
}

func textLine(position string, f lint.Finding) string {
	return fmt.Sprintf("%s: %s: %s (%s)", position, f.Level, f.Text(), f.Rule)
}

// Position spells a position for someone who works in dir.
func Position(dir string, pos token.Position) string {
	pos.Filename, _ = Relative(dir, pos.Filename)
	pos.Column = max(pos.Column, 1) // a //line comment need not give one
	return printable.Line(pos.String())
}

// Relative returns a file's name from dir, if it is below dir, and otherwise unchanged.
func Relative(dir, file string) (name string, below bool) {
	if rel, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(rel) {
		return rel, true
	}
	return file, false
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok {
		noun = stem + "ie"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// repository returns the root of the git checkout that holds the working directory, or else that directory.
func (r Report) repository() string { return cmp.Or(settings.Above(r.Dir, ".git"), r.Dir) }
