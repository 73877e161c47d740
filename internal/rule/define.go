package rule

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// A Rule finds, words and fixes one kind of fault.
type Rule struct {
	finding.Detector
	Doc     string // the source of the rule's doc.go
	Message func(*finding.Fault) string
	// Level is that of the rule's findings, but for those that Mild, if it is set, makes notes.
	Level level.Level
	Mild  func(*finding.Fault) bool
	// Cause is that of the [Finding]. If it is nil, the cause is the fault's retry.
	Cause func(*finding.Fault) string
	// Spares, if set, reports whether any fix might do harm, even a library's own remedy.
	Spares func(*edit.Builder, *finding.Fault) bool
	// Fix is zero for a rule that has no fixes.
	Fix Fixer
	// Advice, if set, ends the message of a finding that has no fix.
	Advice string
	// Alternative, if set, returns what the advice goes on to say of some faults.
	Alternative func(*finding.Fault) string
}

// Define returns the analyzer for a rule. It is for initializing a package's variables.
func Define(r Rule) *analysis.Analyzer {
	finding.Register(&r.Detector)
	usualLevels[r.Name] = r.Level
	return New(r.Name, r.Doc, r.check)
}

func (r *Rule) check(pass *analysis.Pass, m *finding.Result) (result Result) {
	fixes := newFixes(pass, r, slices.Collect(m.Of(r.Name)))
	for f := range m.Of(r.Name) {
		skip := retry.SkipOf(f.At.Func)
		retry.Guard(&result.Skipped, skip, func() {
			found := Finding{Pos: f.Pos(), End: end(fixes.files.Path(f.Pos()), f.Pos()), Level: r.level(f), Message: r.Message(f), Cause: r.cause(m, f), Identity: f.Identity}
			found.Via = r.via(f)
			if r.Send != nil && f.Request.Send.Own() {
				found.Send = Send{f.Request.Send.Package(), f.Request.Send.Line()}
			}
			retry.Guard(&result.Skipped, skip, func() { fixes.add(&found, f) })
			// A run that checks no fixes must word its findings in the same way, so a fix that is withheld counts here.
			if found.Fix == nil && found.Withheld == "" && r.Advice != "" {
				found.Message += "; " + r.Advice
				if r.Alternative != nil {
					found.Message += r.Alternative(f)
				}
			}
			result.Findings = append(result.Findings, found)
		})
	}
	for _, op := range m.Operations {
		if op.Rule == r.Name && op.At.Source.Line > 0 {
			call := r.call(op)
			call.End = end(fixes.files.Path(call.Pos), call.Pos)
			result.Calls = append(result.Calls, call)
		}
	}
	for _, f := range m.Repeats {
		if f.Rule == r.Name {
			result.Repeats = append(result.Repeats, Repeat{Pos: f.Pos(), Identity: f.Identity})
		}
	}
	return result
}

func (r *Rule) cause(m *finding.Result, f *finding.Fault) string {
	if r.Cause == nil {
		return phrase.Retry(f)
	}
	// The fault of a send belongs with those of the retry that repeats it.
	for _, other := range m.Faults {
		if f.Gate == nil && other.Retry != nil && other.Op.Site.Same(f.Op.Site) {
			return phrase.Retry(other)
		}
	}
	return r.Cause(f)
}

// end returns where the range of a finding ends, given the nodes around its position: after
// the call or the expression, or before the body of the loop, the select or the function.
func end(path []ast.Node, pos token.Pos) token.Pos {
	for _, node := range path {
		switch n := node.(type) {
		case *ast.ForStmt:
			return n.Body.Lbrace + 1
		case *ast.RangeStmt:
			return n.Body.Lbrace + 1
		case *ast.SelectStmt:
			return n.Body.Lbrace + 1
		case *ast.LabeledStmt:
			return n.Colon + 1
		case *ast.CallExpr, *ast.UnaryExpr, *ast.BinaryExpr, *ast.CompositeLit, ast.Stmt:
			return n.End()
		case *ast.FuncDecl:
			return n.Name.End()
		}
	}
	return pos
}
