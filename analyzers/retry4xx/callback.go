package retry4xx

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// waysFromCallback lists the ways in which the callback of a retry function may ask it to stop.
// A bool beside the error may mean "done" or "again", and the check finds out which.
func (s stopper) waysFromCallback() (ways []way) {
	if !s.ReturnsError() {
		return nil
	}
	if results := s.Signature.Results(); results.Len() == 2 && syntax.Is(results.At(0).Type(), "bool") {
		ways = append(ways, func(s stopper) { s.answer(false) }, func(s stopper) { s.answer(true) })
	}
	return append(ways, stopper.mark)
}

// returns yields those that the callback may take on the fault's statuses.
func (s stopper) returns(yield func(*ast.ReturnStmt) bool) {
	for ret := range syntax.Nodes[*ast.ReturnStmt](s.Body) {
		if ret.Pos() > s.Attempt.End() && len(ret.Results) > 0 && s.flow.Runs(ret) && !yield(ret) {
			return
		}
	}
}

// answer has the callback return a bool on a permanent status, wherever it does not already.
func (s stopper) answer(stop bool) {
	for ret := range s.returns {
		if value := s.Info.Types[ret.Results[0]].Value; value != nil && constant.BoolVal(value) == stop {
			continue
		}
		s.guard([]edit.Point{s.PointBefore(ret)}, func(p edit.Point) string {
			if len(ret.Results) == 2 && s.Fails(ret) {
				return fmt.Sprintf("return %t, %s", stop, s.Text(ret.Results[1]))
			}
			return fmt.Sprintf("return %t, %s", stop, s.failure(p))
		})
	}
}

// mark has the callback mark its error as final on a permanent status.
func (s stopper) mark() {
	for ret := range s.returns {
		err, marker := ret.Results[len(ret.Results)-1], s.marker(ret.Pos())
		if marker == "" {
			s.Spoil()
		}
		s.guard([]edit.Point{s.PointBefore(ret)}, func(edit.Point) string {
			return s.Between(ret.Pos(), err.Pos()) + marker + "(" + s.Text(err) + ")"
		})
	}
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
