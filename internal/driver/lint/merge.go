package lint

import "slices"

// A Repeat is a further place that suffers from the cause of a finding. It is not reported,
// but to accept the fault there is to accept the finding: an earlier release may have reported it there.
type Repeat struct {
	Finding      // it has a message only if it is merged
	Ignored bool // by a comment
	Merged  bool // it would be a finding, but for one in another package
}

// A repeat is a [Repeat] within the report of its package.
type repeat struct {
	Rule, Identity string
	Place          Place
	Ignored        bool
}

// setApart keeps a report's findings from merging with those of another module that has the same path,
// as copies of one example do. An identity names code by its import path, and so is the same in both.
func (rep *report) setApart(moduleDir string) {
	for i, d := range rep.Diagnostics {
		if d.Identity != "" {
			rep.Diagnostics[i].Identity += " in " + moduleDir
		}
	}
	for i := range rep.Repeats {
		rep.Repeats[i].Identity += " in " + moduleDir
	}
}

// merge leaves one finding for each cause, and none where a comment in any package accepts that.
// A pass cannot do it, since it knows nothing of its package's importers and siblings.
func (result *Result) merge() {
	ignored, reported := map[string]bool{}, map[string]bool{}
	for _, r := range result.Repeats {
		ignored[r.Identity] = ignored[r.Identity] || r.Ignored
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f Finding) bool {
		switch {
		case f.Identity == "":
			return false
		case ignored[f.Identity]:
			return true
		case reported[f.Identity]:
			result.Repeats = append(result.Repeats, Repeat{Finding: f, Merged: true})
			return true
		}
		reported[f.Identity] = true
		return false
	})
}
