package notimeout

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// patient matches the URLs and media types of event streams and long polls.
var patient = regexp.MustCompile(`(?i)text/event-stream|long[-_]?poll|[?&](watch|follow)=(true|1)|[?&](wait|timeout)\w*=|/(watch|sse|getUpdates)($|[?/])`)

// waitsOnPurpose reports whether the URL, or a constant in a function that makes or sends the request, shows
// that the server may rightly be silent for long. If the request is handed in, the whole file has a say.
func waitsOnPurpose(b *edit.Builder, f *finding.Fault) bool {
	tells := func(site *engine.Site) bool {
		decl := edit.Innermost[*ast.FuncDecl](b.Path(b.PosAt(site)))
		return decl != nil && isPatient(b.Info, decl)
	}
	return patient.MatchString(f.Request.URL) || tells(f.At) || tells(f.Request.Made) || f.Request.Made == nil && isPatient(b.Info, b.File)
}

func isPatient(info *types.Info, code ast.Node) bool {
	for node := range ast.Preorder(code) {
		if expr, ok := node.(ast.Expr); ok {
			if v := info.Types[expr].Value; v != nil && v.Kind() == constant.String && patient.MatchString(constant.StringVal(v)) {
				return true
			}
		}
	}
	return false
}
