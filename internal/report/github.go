package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// What the Actions runner would otherwise take for part of a command.
var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub returns the workflow commands that make GitHub Actions annotate the findings.
func (r Report) GitHub() []byte {
	var out []byte
	root := r.repository()
	for _, f := range r.Findings {
		file, _ := Relative(root, f.Place.File)
		out = fmt.Appendf(out, "::%s file=%s,line=%d,col=%d,title=retrylint %s::%s (%[5]s)\n",
			level(f), escapeProperty.Replace(filepath.ToSlash(file)), f.Place.Line, utf8.RuneCountInString(f.Place.Before())+1,
			f.Rule, escapeData.Replace(f.Message))
	}
	for _, p := range r.Problems {
		out = fmt.Appendf(out, "::error title=retrylint::%s\n", escapeData.Replace(Problem(root, p)))
	}
	return out
}
