package lint

import "slices"

// A Repeat is a further place that suffers from the cause of a finding. It is not reported,
// but a baseline may name it: the finding stood there in an earlier release, or in a run on fewer packages.
type Repeat struct {
	Finding      // it has a message only if it is merged
	Merged  bool // it would be a finding, but for one in another package
}

// A repeat is a [Repeat] within the report of its package.
type repeat struct {
	Rule, Identity string
	Place          Place
}

// setApart keeps a report's findings from merging with those of another module that has the same path,
// as copies of one example do. Identities and routes name code by its import path, and so are the same in both.
func (rep *report) setApart(moduleDir string) {
	mark := func(name *string) {
		if *name != "" {
			*name += " in " + moduleDir
		}
	}
	for i := range rep.Diagnostics {
		mark(&rep.Diagnostics[i].Identity)
	}
	for i := range rep.Repeats {
		mark(&rep.Repeats[i].Identity)
	}
	for i := range rep.Operations {
		op := &rep.Operations[i]
		mark(&op.Identity)
		mark(&op.Route[len(op.Route)-1])
	}
}

// merge leaves one finding for each cause. A pass cannot do it, since it knows nothing of its package's importers and siblings.
func (result *Result) merge() {
	reported := map[string]bool{}
	result.Findings = slices.DeleteFunc(result.Findings, func(f Finding) bool {
		if f.Identity != "" && reported[f.Identity] {
			result.Repeats = append(result.Repeats, Repeat{Finding: f, Merged: true})
			return true
		}
		reported[f.Identity] = true
		return false
	})
}
