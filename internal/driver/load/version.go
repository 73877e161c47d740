package load

import (
	"fmt"
	"go/version"
	"runtime"
	"strings"
)

// builtWith is the release of Go whose parser and type checker are in this program.
var builtWith = runtime.Version()

// CheckGo fails if something is written in a later Go than this program can read.
// The version is like "go1.26.1", and a subject is like "module shop needs".
func CheckGo(subject, needed string) error {
	own := version.Lang(builtWith)
	if own == "" || version.Compare(version.Lang(needed), own) <= 0 { // a build of Go's tip has no number
		return nil
	}
	return fmt.Errorf("%s Go %s, but this retrylint was built with Go %s; rebuild it with the newer Go, by go install",
		subject, strings.TrimPrefix(version.Lang(needed), "go"), strings.TrimPrefix(own, "go"))
}

// checkGoLines fails if any module asks for a later Go than this program's.
func (g *Graph) checkGoLines() error {
	for _, p := range g.Packages {
		if p.Named && p.Module != nil {
			if err := CheckGo("module "+p.Module.Path+" needs", "go"+p.Module.GoVersion); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckStd explains errors in the standard library, if that is of a later Go than
// this program's. Its declarations often do check, and then nothing is amiss.
func (g *Graph) CheckStd() error {
	for _, p := range g.Packages {
		if p.Std && len(p.Errors) > 0 {
			return CheckGo("the standard library is that of", g.cfg.env.GOVERSION)
		}
	}
	return nil
}
