package baseline

import (
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// likenesses reduce an entry to what must be equal for a match, strictest first. A finding
// may move to another file of its package, and its surroundings only decide between twins.
var likenesses = []func(Entry) Entry{
	func(e Entry) Entry { return e },
	func(e Entry) Entry { e.After = ""; return e },
	func(e Entry) Entry { e.Before = ""; return e },
	func(e Entry) Entry { e.Before, e.After = "", ""; return e },
	func(e Entry) Entry { e.Before, e.After, e.File = "", "", ""; return e },
}

// revisions are the further likenesses between the findings of two revisions, which leave nobody to write an entry anew.
// Each lets some things change where the rest vouches for it. None lets an operation turn into another.
var revisions = []func(Entry) Entry{
	func(e Entry) Entry { e.Package = ""; return e },                                        // the package has moved
	func(e Entry) Entry { e.Package, e.File = "", ""; return e },                            // and the file has another name
	func(e Entry) Entry { e.Package, e.File, e.Before, e.After = "", "", "", ""; return e }, // the function has moved on its own
	func(e Entry) Entry { e.In, e.Before, e.File = "", "", ""; return e },                   // the function has another name
	func(e Entry) Entry { e.Code, e.After = "", ""; return unversioned(e) },                 // the line is edited, and still faulty
	reworked,
}

var apiVersion = regexp.MustCompile(`/v\d\w*`)

// unversioned takes POST /v2/charges for POST /v1/charges, in whichever file.
func unversioned(e Entry) Entry {
	e.File, e.Operation = "", apiVersion.ReplaceAllString(e.Operation, "/v")
	return e
}

// reworked lets all the code of a function change, where the same operation vouches for it.
func reworked(e Entry) Entry {
	if e.Operation != "" {
		e.Code, e.Before, e.After = "", "", ""
	}
	return unversioned(e)
}

// An Acceptance tells what some baselines hold of a run.
type Acceptance struct {
	findings   map[*lint.Finding]bool
	causes     map[string]bool // by identity
	operations map[*lint.Operation]bool
}

// Accept compares a run with a baseline, and with one of an earlier revision. Either may be empty.
// It also returns the entries of the first that the run shows to be gone.
func Accept(result *lint.Result, b, past Baseline) (_ Acceptance, stale []Entry) {
	subjects := subjectsOf(result)
	seen, _ := b.split(result)
	partners := seen.match(subjects, likenesses)
	for i, e := range seen {
		if partners[i] == nil {
			stale = append(stale, e)
		}
	}

	a := Acceptance{map[*lint.Finding]bool{}, map[string]bool{}, map[*lint.Operation]bool{}}
	for _, s := range slices.Concat(partners, past.match(subjects, slices.Concat(likenesses, revisions))) {
		switch {
		case s == nil:
		case s.operation != nil:
			a.operations[s.operation] = true
		case s.identity != "":
			a.causes[s.identity] = true
		default:
			a.findings[s.finding] = true
		}
	}
	return a, stale
}

// Rest returns the findings of the run that are not accepted, each with only the operations that are not.
func (a Acceptance) Rest(result *lint.Result) (rest []lint.Finding) {
	for i, f := range result.Findings {
		if a.findings[&result.Findings[i]] || a.causes[f.Identity] {
			continue
		}
		if len(f.Operations) == 0 {
			rest = append(rest, f)
		} else if f, ok := f.Without(func(op *lint.Operation) bool { return a.operations[op] }); ok {
			rest = append(rest, f)
		}
	}
	return rest
}

// Blankets counts the findings that are accepted as a whole, though callers have operations through them. A new caller would pass too.
func (a Acceptance) Blankets(result *lint.Result) (n int) {
	for _, f := range result.Findings {
		if a.causes[f.Identity] && len(f.Operations) > 1 {
			n++
		}
	}
	return n
}

// match returns for each entry the subject that it stands for, or nil. None is taken twice.
func (b Baseline) match(subjects []*subject, likenesses []func(Entry) Entry) []*subject {
	left, partners := slices.Clone(subjects), make([]*subject, len(b))
	for _, likeness := range likenesses {
		if len(left) == 0 {
			break
		}
		unused := map[Entry][]int{}
		for i, e := range b {
			if partners[i] == nil {
				like := likeness(e)
				unused[like] = append(unused[like], i)
			}
		}
		left = slices.DeleteFunc(left, func(s *subject) bool {
			like := likeness(s.Entry)
			matches := unused[like]
			if len(matches) > 0 {
				partners[matches[0]], unused[like] = s, matches[1:]
			}
			return len(matches) > 0
		})
	}
	return partners
}
