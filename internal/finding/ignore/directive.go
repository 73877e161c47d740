// Package ignore reads the comments that silence findings:
//
//	//retrylint:ignore rule[,rule] reason
//	//retrylint:file-ignore rule[,rule] reason
package ignore

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// The verbs of a directive.
const (
	Line = "ignore"
	File = "file-ignore"
)

// A Directive is a comment addressed to retrylint, well formed or not.
type Directive struct {
	Pos    token.Pos
	Verb   string
	Rules  []string
	Reason string
	Spaced bool // written as "// retrylint:", which Go does not take for a directive

	covered span
}

var (
	syntax   = regexp.MustCompile(`^//(\s*)retrylint:(\S+)\s*((?:[^\s,]+\s*,\s*)*[^\s,]*)(.*)$`)
	ruleName = regexp.MustCompile(`[^\s,]+`)
)

// Directives returns the directives in a file, in order.
func Directives(fset *token.FileSet, file *ast.File) []Directive {
	var directives []Directive
	var code *layout
	for _, group := range file.Comments {
		for _, comment := range group.List {
			d, ok := parse(comment)
			if !ok {
				continue
			}
			if code == nil {
				code = layoutOf(fset.File(file.FileStart), file)
			}
			if d.Verb == File {
				d.covered = span{file.FileStart, file.FileEnd}
			} else {
				d.covered = code.coveredBy(comment)
			}
			directives = append(directives, d)
		}
	}
	return directives
}

func parse(comment *ast.Comment) (Directive, bool) {
	if !strings.Contains(comment.Text, "retrylint:") {
		return Directive{}, false
	}
	m := syntax.FindStringSubmatch(comment.Text)
	if m == nil {
		return Directive{}, false
	}
	return Directive{
		Pos:    comment.Pos(),
		Spaced: m[1] != "",
		Verb:   m[2],
		Rules:  ruleName.FindAllString(m[3], -1),
		Reason: strings.Trim(m[4], " \t/-:,"),
	}, true
}

// Silences reports whether d is well formed and names the rule.
func (d Directive) Silences(rule string) bool {
	return !d.Spaced && (d.Verb == Line || d.Verb == File) && d.Reason != "" && slices.Contains(d.Rules, rule)
}

// Covers reports whether pos is in the code that d applies to.
func (d Directive) Covers(pos token.Pos) bool {
	return d.covered.start <= pos && pos < d.covered.end
}
