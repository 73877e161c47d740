// Package manual renders an analyzer's documentation, which is written once, as its package comment.
package manual

//go:generate go test -run TestRulePagesAreCurrent -update

import (
	"go/doc/comment"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Summary returns what a rule reports, as a phrase: "an HTTP call that nothing bounds".
func Summary(a *analysis.Analyzer) string {
	first, _, _ := strings.Cut(a.Doc, "\n\n")
	return strings.TrimSuffix(strings.TrimPrefix(unwrap(first), "reports "), ".")
}

// Why returns the first paragraph of why a rule matters, on one line.
func Why(a *analysis.Analyzer) string {
	_, section, _ := strings.Cut(a.Doc, "# Why it matters\n\n")
	first, _, _ := strings.Cut(section, "\n\n")
	return unwrap(first)
}

// Text returns a rule's documentation for a terminal.
func Text(a *analysis.Analyzer) string {
	printer := comment.Printer{TextCodePrefix: "\t", TextWidth: 80}
	return string(printer.Text(parse(a)))
}

// Markdown returns a rule's page.
func Markdown(a *analysis.Analyzer) string {
	printer := comment.Printer{HeadingLevel: 2, HeadingID: func(*comment.Heading) string { return "" }}
	blocks := []string{"# " + a.Name + "\n"}
	for _, block := range parse(a).Content {
		if code, ok := block.(*comment.Code); ok {
			blocks = append(blocks, "```go\n"+code.Text+"```\n")
		} else {
			blocks = append(blocks, string(printer.Markdown(&comment.Doc{Content: []comment.Block{block}})))
		}
	}
	return strings.Join(blocks, "\n")
}

func parse(a *analysis.Analyzer) *comment.Doc { return new(comment.Parser).Parse(a.Name + " " + a.Doc) }

func unwrap(paragraph string) string { return strings.Join(strings.Fields(paragraph), " ") }
