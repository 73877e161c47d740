// Package fix applies the fixes of findings. It works out the whole change in memory,
// checks that the result still compiles, and only then writes anything.
package fix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/driver/lint"
)

// maxRounds is how often one file may be edited before its fixes are taken to feed each other.
const maxRounds = 8

// A Linter analyses the user's packages as they would be with some files replaced.
type Linter func(overlay map[string][]byte) (*lint.Result, error)

// A Plan is the change that fixes all that can be fixed. Planning again after it finds nothing to do.
type Plan struct {
	Files    map[string]File             // by name
	Kits     map[string][]kitcopy.Change // what the copy of retrykit needs, by module directory
	HeldBack map[string]error            // why a file's fixes, or some of them, are not in the plan
	Left     *lint.Result                // what is found once the plan is carried out
}

// A File is one of the user's files, before and after.
type File struct {
	Old, New []byte
	Fixed    []lint.Finding

	kit      string   // the directory of the module whose retrykit the file imports, if any
	kitNames []string // what the file uses of it
	rounds   int
}

// NewPlan applies fixes in rounds, since one fix may overlap another or uncover a further
// finding. If ownKit is set, fixes import the module's own copy of retrykit, which the plan provides.
func NewPlan(run Linter, ownKit bool) (*Plan, error) {
	first, err := run(nil)
	if err != nil {
		return nil, err
	}
	p := &Plan{Files: map[string]File{}, Kits: map[string][]kitcopy.Change{}, HeldBack: map[string]error{}, Left: first}
	for {
		next, touched := p.nextRound(ownKit)
		if len(touched) == 0 {
			return p, nil
		}
		if next.Left, err = run(next.overlay()); err != nil {
			return nil, err
		}
		if blamed := blame(p.Left, next.Left, touched); len(blamed) > 0 {
			maps.Copy(p.HeldBack, blamed)
		} else {
			p = next
		}
	}
}

// nextRound returns p with one more round of fixes, and the package of each file that this changes.
func (p *Plan) nextRound(ownKit bool) (next *Plan, touched map[string]string) {
	next = &Plan{Files: maps.Clone(p.Files), HeldBack: p.HeldBack}
	touched = map[string]string{}
	for name, findings := range p.fixableByFile() {
		if p.Files[name].rounds == maxRounds {
			p.HeldBack[name] = fmt.Errorf("they still lead to more fixes after %d rounds", maxRounds)
			delete(next.Files, name)
		} else if file, err := p.fixFile(name, findings, ownKit); err != nil {
			p.HeldBack[name] = err
			continue
		} else {
			next.Files[name] = file
		}
		touched[name] = findings[0].Package.PkgPath
	}
	next.Kits = planKits(next.Files)
	return next, touched
}

// fixableByFile returns the fixes yet to try. They are ordered by rule, as go vet
// orders them, so that both put two insertions at one point the same way round.
func (p *Plan) fixableByFile() map[string][]lint.Finding {
	rank := map[string]int{}
	for i, a := range p.Left.Analyzers {
		rank[a.Name] = i
	}
	byRule := func(a, b lint.Finding) int { return cmp.Compare(rank[a.Rule], rank[b.Rule]) }
	byFile := map[string][]lint.Finding{}
	for _, f := range slices.SortedStableFunc(slices.Values(p.Left.Findings), byRule) {
		if f.Fixable() && p.HeldBack[f.Place.File] == nil {
			byFile[f.Place.File] = append(byFile[f.Place.File], f)
		}
	}
	return byFile
}

func (p *Plan) overlay() map[string][]byte {
	overlay := map[string][]byte{}
	for name, file := range p.Files {
		overlay[name] = file.New
	}
	for _, changes := range p.Kits {
		for _, change := range changes {
			overlay[change.Path] = change.New
			if change.New == nil {
				overlay[change.Path] = []byte("package retrykit\n") // an overlay cannot remove a file
			}
		}
	}
	return overlay
}
