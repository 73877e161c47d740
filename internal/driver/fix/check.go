package fix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
)

// sound returns those of some fixes that can be added to a plan, and passes the others to refuse.
// As a rule all can, which one check shows. A fix stays within its package, so packages are sifted apart.
func (pl *planner) sound(p *Plan, fixes []fix, refuse func(fix, error)) (kept []fix) {
	if len(fixes) == 0 {
		return nil
	}
	problems, err := pl.problems(p, fixes, true)
	byDir := map[string][]fix{}
	for _, f := range fixes {
		byDir[f.dir()] = append(byDir[f.dir()], f)
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		own := byDir[dir]
		if err != nil || slices.ContainsFunc(problems, own[0].concerns) {
			own = pl.sift(p, nil, own, refuse)
		}
		kept = append(kept, own...)
	}
	return kept
}

// sift adds to the kept fixes of a package as many others as it can. It finds those that fail by halving.
func (pl *planner) sift(p *Plan, kept, others []fix, refuse func(fix, error)) []fix {
	others = slices.DeleteFunc(slices.Clone(others), func(f fix) bool {
		for path, err := range pl.unloadable {
			if f.writes(strconv.Quote(path)) {
				refuse(f, err)
				return true
			}
		}
		return false
	})
	if len(others) == 0 {
		return kept
	}
	all := slices.Concat(kept, others)
	switch err := pl.check(p, all); {
	case err == nil:
		return all
	case len(others) == 1:
		refuse(others[0], err)
		return kept
	}
	half := len(others) / 2
	return pl.sift(p, pl.sift(p, kept, others[:half], refuse), others[half:], refuse)
}

// check returns why a package cannot take some fixes. Tests that did not compile before have no say.
func (pl *planner) check(p *Plan, fixes []fix) error {
	dir := fixes[0].dir()
	if _, asked := pl.untested[dir]; !asked {
		problems, err := pl.compile([]string{dir}, nil, true)
		pl.untested[dir] = err != nil || len(problems) > 0
	}
	problems, err := pl.problems(p, fixes, !pl.untested[dir])
	for _, problem := range problems {
		if !fixes[0].concerns(problem) {
			pl.unloadable[problem.Package] = fmt.Errorf("%s does not load: %s", problem.Package, problem.Errors[0].Msg)
			return pl.unloadable[problem.Package]
		}
		err = cmp.Or(err, fmt.Errorf("%s would no longer compile: %s", problem.Package, problem.Errors[0].Msg))
	}
	return err
}

// problems returns those of the packages that some fixes edit, once these are added to a plan.
func (pl *planner) problems(p *Plan, fixes []fix, tests bool) ([]load.Problem, error) {
	next, err := pl.with(p, fixes)
	if err != nil {
		return nil, err
	}
	dirs := map[string]bool{}
	for _, f := range fixes {
		dirs[f.dir()] = true
	}
	return pl.compile(slices.Sorted(maps.Keys(dirs)), next.overlay(), tests)
}

func (pl *planner) compile(dirs []string, overlay map[string][]byte, tests bool) ([]load.Problem, error) {
	return lint.Compile(load.Config{Dir: pl.Dir, Patterns: dirs, Tags: pl.Tags, Tests: tests, Overlay: overlay}, pl.Cache)
}

// concerns reports whether a problem is one of the fix's own package, or of its tests.
func (f fix) concerns(problem load.Problem) bool {
	return strings.TrimSuffix(problem.Package, "_test") == strings.TrimSuffix(f.Package.PkgPath, "_test")
}

// writes reports whether the new text of a fix has a string in it.
func (f fix) writes(text string) bool {
	return slices.ContainsFunc(f.Fix.Edits, func(e lint.Edit) bool { return strings.Contains(e.New, text) })
}
