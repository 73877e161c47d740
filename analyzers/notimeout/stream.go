package notimeout

import (
	"go/ast"
	"go/constant"
	"regexp"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
)

// patient matches the URLs and media types of event streams and long polls.
var patient = regexp.MustCompile(`(?i)text/event-stream|long[-_]?poll|[?&](watch|follow)=(true|1)|[?&](wait|timeout)\w*=|/(watch|sse|getUpdates)($|[?/])`)

// waitsOnPurpose reports whether the URL, or a constant in a function that makes
// or sends the request, shows that the server may rightly be silent for long.
func waitsOnPurpose(b *edit.Builder, f *model.Fault) bool {
	if patient.MatchString(f.Request.URL) {
		return true
	}
	for _, site := range []*model.Site{f.At, f.Request.Made} {
		decl := edit.Innermost[*ast.FuncDecl](b.Path(b.PosAt(site)))
		if decl == nil {
			continue
		}
		for node := range ast.Preorder(decl) {
			if expr, ok := node.(ast.Expr); ok {
				if v := b.Info.Types[expr].Value; v != nil && v.Kind() == constant.String && patient.MatchString(constant.StringVal(v)) {
					return true
				}
			}
		}
	}
	return false
}
