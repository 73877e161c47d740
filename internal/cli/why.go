package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report/why"
)

// linePattern matches FILE:LINE, and the start of a finding as it is printed.
var linePattern = regexp.MustCompile(`^(.+?\.go):(\d+)(:\d+)?:?$`)

// why explains the verdict on the loop or the call at a line.
func (a *app) why(args []string) error {
	var t target
	flags := flag.NewFlagSet("retrylint why", flag.ContinueOnError)
	t.register(flags)
	i := slices.IndexFunc(args, linePattern.MatchString)
	if i < 0 {
		return cmp.Or(t.parse(flags, args), errors.New("why needs a place, as in: retrylint why client.go:42"))
	}
	place := linePattern.FindStringSubmatch(args[i])
	file, err := os.Stat(place[1])
	if err != nil {
		return err
	}
	line, _ := strconv.Atoi(place[2]) // one that is too large is in no file, like 0
	if err := t.parse(flags, slices.Concat(args[:i], []string{place[1]}, args[i+1:])); err != nil {
		return err
	}
	t.modules = t.modules || len(t.patterns) == 1 // the file may be in any module

	result, err := a.do(t, nil, func(job *lint.Job) { job.Live = true })
	if err != nil {
		return err
	}
	for _, pkg := range result.Packages {
		for _, syntax := range pkg.Syntax {
			if other, err := os.Stat(pkg.Fset.Position(syntax.Package).Filename); err == nil && os.SameFile(file, other) {
				return cmp.Or(explainLine(result, pkg, syntax, line), a.noteGaps(t, result))
			}
		}
	}
	if err := a.noteGaps(t, result); err != nil {
		return err
	}
	return fmt.Errorf("%s is not among the files that are analysed; a test needs -tests, a file with a build constraint needs -tags, "+
		"and the settings must not exclude its package", place[1])
}

// explainLine prints what the run has made of a line.
func explainLine(result *lint.Result, pkg lint.Package, file *ast.File, number int) error {
	at, err := why.LineOf(pkg, file, number)
	if err != nil {
		return err
	}
	return show(why.Explain(result, at))
}
