package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

// A linter lints packages of one module in a checkout.
type linter func(checkout, module string, packages []string) (*lint.Result, error)

// A verdict is what the linter made of one bug, before its repair and after.
type verdict struct {
	bug           bug
	before, after outcome
}

// An outcome is what the linter reported for a bug's rules at one commit.
type outcome struct {
	hits      []lint.Finding // in the bug's functions
	elsewhere []lint.Finding // in other functions, which does not count
	errors    []string       // the packages that failed
}

func (v verdict) caught() bool {
	return len(v.before.hits) > 0
}

// gone reports whether the repair silenced the finding. The silence of a package that failed shows nothing.
func (v verdict) gone() bool {
	return v.caught() && len(v.after.hits) == 0 && len(v.after.errors) == 0
}

func judge(b bug, corpus string, run linter) (verdict, error) {
	project := filepath.Join(corpus, strings.ReplaceAll(b.repo, "/", "+"))
	before, err := lintCommit(b, project+"@"+b.before, run)
	if err != nil {
		return verdict{}, err
	}
	after, err := lintCommit(b, project+"@"+b.after, run)
	return verdict{b, before, after}, err
}

func lintCommit(b bug, checkout string, run linter) (outcome, error) {
	_, err := os.Stat(checkout)
	if err != nil {
		return outcome{}, err
	}
	result, err := run(checkout, lint.ModuleOf(checkout, b.files[0]), b.packages)
	if err != nil {
		return outcome{}, err
	}
	o := outcome{errors: result.Errors}
	for _, f := range result.Findings {
		if !slices.Contains(b.rules, f.Rule) {
			continue
		}
		if !slices.Contains(b.files, f.File) {
			o.elsewhere = append(o.elsewhere, f)
			continue
		}
		function, err := functionAt(filepath.Join(checkout, f.File), f.Line)
		if err != nil {
			return outcome{}, err
		}
		if slices.Contains(b.functions, function) {
			o.hits = append(o.hits, f)
		} else {
			o.elsewhere = append(o.elsewhere, f)
		}
	}
	return o, nil
}

// functionAt returns the name of the function that is declared around a line, or "" if there is none.
// A repair moves lines, so only a name means the same in both commits.
func functionAt(filename string, line int) (string, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filename, nil, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if ok && fset.Position(fn.Pos()).Line <= line && line <= fset.Position(fn.End()).Line {
			return nameOf(fn), nil
		}
	}
	return "", nil
}

// nameOf returns "Client.Do" for func (c *Client[T]) Do, and "Do" for func Do.
func nameOf(fn *ast.FuncDecl) string {
	if fn.Recv == nil {
		return fn.Name.Name
	}
	receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
	return strings.TrimPrefix(receiver, "*") + "." + fn.Name.Name
}
