package retry4xx

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// inCallback has the callback of a retry function ask it to stop, and reports whether it can.
func (s stopper) inCallback() (stops bool) {
	for ret := range syntax.Nodes[*ast.ReturnStmt](s.Body) {
		if ret.Pos() < s.Attempt.End() || !s.flow.Runs(ret) {
			continue
		}
		p := s.PointBefore(ret)
		verdict := s.verdict(p, ret)
		if verdict == "" {
			return false
		}
		s.guard([]edit.Point{p}, func(edit.Point) string { return "return " + verdict })
		stops = true
	}
	return stops
}

// verdict spells the results that ask for no more attempts, in place of some that ask for another. It returns "" if there are none.
func (s stopper) verdict(p edit.Point, ret *ast.ReturnStmt) string {
	results := s.Signature.Results()
	if len(ret.Results) == 0 || !syntax.Is(results.At(results.Len()-1).Type(), syntax.Error) {
		return ""
	}
	err, spelled := ret.Results[len(ret.Results)-1], len(ret.Results) == results.Len()
	if results.Len() == 2 && syntax.Is(results.At(0).Type(), "bool") {
		switch stop := s.opposite(ret.Results[0]); {
		case stop == "":
		case spelled && s.Fails(ret):
			return stop + ", " + s.Text(err)
		default:
			return stop + ", " + s.failure(p)
		}
	}
	if mark := s.marker(ret.Pos()); mark != "" && spelled {
		return s.Between(ret.Results[0].Pos(), err.Pos()) + mark + "(" + s.Text(err) + ")"
	}
	return ""
}

// opposite spells the negation of the truth that an expression, or its first result, always has under the fault's statuses. Else it returns "".
func (s stopper) opposite(e ast.Expr) (negation string) {
	for _, src := range s.follow(source{expr: e, fn: s.Func}) {
		value := s.Info.Types[src.expr].Value
		if value == nil || negation == value.String() {
			return ""
		}
		negation = strconv.FormatBool(!constant.BoolVal(value))
	}
	return negation
}

// marker spells the function by which the package of the retry lets a callback mark an error as final, or returns "".
func (s stopper) marker(pos token.Pos) string {
	pkg, qualifier := s.Pass.Pkg, ""
	for _, spec := range s.Files.FileAt(pos).Imports {
		if name := s.Info.PkgNameOf(spec); name != nil && name.Imported().Path() == s.Retry.Site.Package() && s.Lookup(pos, name.Name()) == name {
			pkg, qualifier = name.Imported(), name.Name()+"."
		}
	}
	if pkg.Path() != s.Retry.Site.Package() {
		return ""
	}
	for _, name := range []string{"Permanent", "Unrecoverable", "NonRetryable", "NoRetry", "Abort", "Stop", "permanent"} {
		fn, ok := pkg.Scope().Lookup(name).(*types.Func)
		if !ok || qualifier == "" && s.Lookup(pos, name) != fn || qualifier != "" && !fn.Exported() {
			continue
		}
		if in, out := fn.Signature().Params(), fn.Signature().Results(); in.Len() == 1 && out.Len() == 1 &&
			syntax.Is(in.At(0).Type(), syntax.Error) && syntax.Is(out.At(0).Type(), syntax.Error) {
			return qualifier + name
		}
	}
	return ""
}
