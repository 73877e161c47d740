package lint

import (
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/rule"
)

// An Operation is a write that suffers from a finding, at the call that makes it.
type Operation struct {
	Package *packages.Package
	call
}

// A call is an [Operation] within the report of its package.
type call struct {
	rule.Operation
	Rule          string
	Place         Place
	Position, End token.Position
}

// attach gives each finding the operations of all packages that suffer from it, and drops it if comments accept them all.
func (result *Result) attach() {
	ops := result.operations
	slices.SortStableFunc(ops, func(a, b *Operation) int { return cmp.Or(a.Place.compare(b.Place), cmp.Compare(a.Name, b.Name)) })
	byRule := map[string][]*rule.Operation{}
	for _, op := range ops {
		byRule[op.Rule] = append(byRule[op.Rule], &op.Operation)
	}
	for _, ops := range byRule {
		rule.Relate(ops)
	}

	byIdentity := map[string][]*Operation{}
	for _, op := range ops {
		if op.Identity != "" && !op.Echo {
			byIdentity[op.Identity] = append(byIdentity[op.Identity], op)
		}
	}
	var findings []Finding
	for _, f := range result.Findings {
		f.Operations = onePerCall(byIdentity[f.Identity])
		delete(byIdentity, f.Identity)
		if len(f.Operations) == 0 {
			findings = append(findings, f)
		} else if rest, ok := f.Without(func(op *Operation) bool { return op.Ignored }); ok {
			findings = append(findings, rest)
		}
	}
	for _, op := range ops {
		if byIdentity[op.Identity] != nil && !op.Echo && !op.Ignored {
			result.Strays = append(result.Strays, op)
		}
	}
	slices.SortFunc(findings, compareFindings)
	result.Findings = findings
}

// onePerCall keeps one of the sorted operations that have one place and name, and differ only in the way that they take from there.
func onePerCall(ops []*Operation) (distinct []*Operation) {
	for _, op := range ops {
		last := len(distinct) - 1
		switch {
		case last < 0 || distinct[last].Place != op.Place || distinct[last].Name != op.Name:
			distinct = append(distinct, op)
		case op.Suffers():
			distinct[last] = op
		}
	}
	return distinct
}

// Without returns the finding less its accepted operations, and whether any is left that suffers from it.
func (f Finding) Without(accepted func(*Operation) bool) (_ Finding, ok bool) {
	before := len(f.Suffering())
	f.Operations = slices.DeleteFunc(slices.Clone(f.Operations), accepted)
	left := f.Suffering()
	if len(left) == 0 {
		return f, false
	}
	next := left[0]
	if f.Via != "" && !slices.ContainsFunc(left, func(op *Operation) bool { return op.Passes(f.Via) }) {
		// It stood at a caller that is accepted, and so was its fix.
		f.Package, f.Place, f.Position, f.End = next.Package, next.Place, next.Position, next.End
		f.Via, f.Message, f.Fix, f.HasUnsafeFix = next.Route[0], next.Message, nil, false
	} else if len(left) < before {
		f.Message = next.Message // it may have named one that is accepted
	}
	return f, true
}

// Suffering returns the operations that must each be accepted for the finding to pass.
func (f Finding) Suffering() []*Operation {
	return slices.DeleteFunc(slices.Clone(f.Operations), func(op *Operation) bool { return !op.Suffers() })
}

// Listed returns the operations that a report lists: those that suffer, unless the message says it all.
func (f Finding) Listed() []*Operation {
	ops := f.Suffering()
	saysItAll := func(op *Operation) bool { return op.Place.compare(f.Place) == 0 && op.Name == ops[0].Name }
	if len(ops) == 1 && slices.ContainsFunc(f.Operations, saysItAll) {
		return nil
	}
	return ops
}

// Text returns the message with the listed operations, on one line.
func (f Finding) Text() string {
	var ops []*rule.Operation
	for _, op := range f.Listed() {
		ops = append(ops, &op.Operation)
	}
	return f.Message + rule.Affects(ops, f.Package.PkgPath)
}
