package rule

import (
	"go/parser"
	"go/token"
	"strings"
)

// Addresses of the manual.
const (
	Home       = "https://github.com/retrylint/retrylint"
	Docs       = Home + "/blob/main/docs/"
	IgnoreDocs = Docs + "command.md#ignoring-a-finding"
)

// Doc returns an analyzer's documentation, given the source of its doc.go: the package comment
// without its leading "Package name". It is empty, which every host rejects, if there is none.
func Doc(source string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "doc.go", source, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(file.Doc.Text(), "Package "+file.Name.Name+" ")
}
