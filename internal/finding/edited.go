package finding

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

// Syntax is a type-checked package, in which only some functions need have a body.
type Syntax struct {
	Fset  *token.FileSet
	Pkg   *types.Package
	Files []*ast.File
	Info  *types.Info
}

// Lower returns the functions that have a body. It leaves out the package's initializer if no variable is to be set.
func (r *Result) Lower(s Syntax) *ir.Unit {
	unit := s.lower(r.settings)
	if len(s.Info.InitOrder) == 0 {
		unit.Funcs = slices.DeleteFunc(unit.Funcs, (*ir.Func).IsInitializer)
	}
	return unit
}

// An Edited is the package as it would be after a fix.
type Edited struct {
	record   *record
	fact     *Fact
	settings *settings.Settings
	programs map[bool]*program // with tests and without, once they are needed
}

// Edit returns the package with some functions added, or put in place of those that have the same names.
// The helper, if it is not nil, has the functions of another package that the new code calls and that may be missing so far.
func (r *Result) Edit(changed, helper *ir.Unit) *Edited {
	rec, fact := *r.record, r.fact
	rec.Unit = overlay(r.record.Unit, changed)
	for _, fn := range changed.Funcs {
		// A function that the fix adds has had no survey, and is there to hold a part of the retry.
		if !slices.ContainsFunc(r.record.Funcs, func(old *ir.Func) bool { return old.Name == fn.Name }) {
			rec.Summaries = append(slices.Clip(rec.Summaries), &retry.Summary{Func: fn.Name, Open: retry.AllInputs, HandsOut: true})
		}
	}
	if helper != nil {
		kit := &record{Unit: helper}
		if present := fact.find(helper.Path); present != nil && present.open().Unit != nil {
			*kit = *present.open().record
			kit.Unit = overlay(helper, kit.Unit)
		}
		fact = fact.with(helper.Path, newLazy(func() *record { return kit }))
	}
	return &Edited{&rec, fact, r.settings, map[bool]*program{}}
}

// overlay returns the top unit, with those functions of the base that it lacks. A function's literals go with it.
func overlay(base, top *ir.Unit) *ir.Unit {
	replaced := map[string]bool{}
	for _, fn := range top.Funcs {
		replaced[fn.Name] = true
	}
	both := *top
	both.Funcs = slices.DeleteFunc(slices.Clone(base.Funcs), func(fn *ir.Func) bool {
		declared, _, _ := strings.Cut(fn.Name, "$")
		return replaced[declared]
	})
	both.Funcs = append(both.Funcs, top.Funcs...)
	return &both
}

// Uses surveys some functions anew, which are all tests or all not, and returns the sends and cycles that they come by.
func (e *Edited) Uses(functions []string, tests bool) []*retry.Use {
	return retry.Reexamine(e.program(tests), e.settings, tests, functions)
}

// Gates examines the package's handlers anew.
func (e *Edited) Gates(tests bool) []*handler.Gate {
	return handler.Examine(e.program(tests), e.settings, tests).Gates
}

func (e *Edited) program(tests bool) *program {
	if e.programs[tests] == nil {
		e.programs[tests] = newProgram(e.record, e.fact, tests)
	}
	return e.programs[tests]
}
