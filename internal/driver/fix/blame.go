package fix

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
)

// blame returns the touched files whose edits broke a package, each with the reason. It looks for
// the files that the errors are in, then for the files of the broken packages, and else blames all.
func blame(before, after *lint.Result, touched map[string]string) map[string]error {
	broken := slices.DeleteFunc(slices.Clone(after.Problems), func(p load.Problem) bool {
		return slices.ContainsFunc(before.Problems, func(old load.Problem) bool { return old.Package == p.Package })
	})
	suspicions := []func(file string, p load.Problem, err packages.Error) bool{
		func(file string, _ load.Problem, err packages.Error) bool {
			return strings.HasPrefix(err.Pos, file+":")
		},
		func(file string, p load.Problem, _ packages.Error) bool { return touched[file] == p.Package },
		func(string, load.Problem, packages.Error) bool { return true },
	}
	blamed := map[string]error{}
	for _, suspect := range suspicions {
		for file := range touched {
			for _, p := range broken {
				if i := slices.IndexFunc(p.Errors, func(err packages.Error) bool { return suspect(file, p, err) }); i >= 0 {
					blamed[file] = fmt.Errorf("%s would no longer compile: %s", p.Package, p.Errors[i].Msg)
					break
				}
			}
		}
		if len(blamed) > 0 {
			break
		}
	}
	return blamed
}
