package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// maxErrors is how many errors of one package are shown.
const maxErrors = 10

// Problem says why a package was not analysed, for someone who works in dir.
func Problem(dir string, p load.Problem) string {
	hidden := len(p.Errors) - maxErrors
	p.Errors = p.Errors[:min(len(p.Errors), maxErrors)]
	text := "cannot analyse " + printable.Line(p.Package) + ":"
	for line := range strings.Lines(describe(p)) {
		text += "\n\t" + printable.Line(strings.TrimPrefix(strings.TrimSpace(line), dir+string(filepath.Separator)))
	}
	if hidden > 0 {
		text += fmt.Sprintf("\n\tand %d more", hidden)
	}
	return text
}

// describe returns the errors of a problem, one a line.
func describe(p load.Problem) string {
	var lines []string
	for _, err := range p.Errors {
		lines = append(lines, strings.TrimPrefix(err.Error(), "-: "))
	}
	return strings.Join(lines, "\n")
}
