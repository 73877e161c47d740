// Package retrymap lists the retries of a program, sound ones too, with what each does when its dependency is down.
package retrymap

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/report/printable"
	"github.com/retrylint/retrylint/internal/worstcase"
)

// A Map has one row for each retry, the worst first.
type Map struct {
	Skips []lint.Skip // the functions whose retries are missing, since their replay met an internal error

	rows  []*row
	given []*worstcase.Setting // those that the user's values were put into
}

// A row is one retry with one operation and one policy.
type row struct {
	ID int `json:"id"`
	policy
	Requests figure  `json:"requests"`
	Time     span    `json:"time"`
	Callers  []place `json:"callers"`
	Calls    []int   `json:"calls"` // the rows that its operation runs

	Formulas  formulas `json:"formulas,omitzero"`
	Defaults  []string `json:"defaults,omitempty"`  // the settings whose defaults the figures depend on, as NAME=VALUE
	AtDefault []string `json:"atDefault,omitempty"` // the names of those figures
	Unjudged  []string `json:"unjudged,omitempty"`  // what the rules cannot tell of a write

	depth  int  // how many retries it encloses, if its count is a formula: that multiplies theirs
	shared bool // another row has the same place
}

// formulas stand for the figures of a row that are unknown.
type formulas struct {
	Requests string `json:"requests,omitempty"`
	Attempts string `json:"attempts,omitempty"`
	Time     string `json:"time,omitempty"`
	Wait     string `json:"wait,omitempty"` // the first
	Timeout  string `json:"timeout,omitempty"`
}

// New draws the map of a live run. Files are named for someone who works in dir.
// The given values are those of settings, by name.
func New(result *lint.Result, dir string, given map[string]float64) *Map {
	a := newAtlas(result.Packages, dir)
	views, skips := viewsOf(result.Packages, a, given)
	rowOf, rows := merge(views)
	slices.SortStableFunc(rows, worstFirst)
	rowsAt := map[place]int{}
	for i, r := range rows {
		r.ID = i + 1
		rowsAt[r.Place]++
	}
	m := &Map{Skips: skips, rows: rows}
	for _, v := range views {
		for _, s := range v.Settings {
			if s.Given {
				m.given = append(m.given, s)
			}
		}
		for _, inner := range v.callees() {
			rowOf[v].Calls = append(rowOf[v].Calls, rowOf[inner].ID)
		}
	}
	for _, r := range rows {
		r.shared = rowsAt[r.Place] > 1
		r.Formulas = formulas{r.Requests.formula, r.Attempts.formula, r.Time.formula, r.Wait.First.formula, r.Timeout.formula}
		slices.Sort(r.Calls)
		slices.SortFunc(r.Callers, place.compare)
		r.Calls, r.Callers = slices.Compact(r.Calls), slices.Compact(r.Callers)
	}
	return m
}

// Uses reports whether some retry reads a setting of the given name.
func (m *Map) Uses(name string) bool {
	return slices.ContainsFunc(m.given, func(s *worstcase.Setting) bool { return s.Answers(name) })
}

// merge gives views that differ only in their callers one row, with the worst case of them all.
func merge(views []*view) (map[*view]*row, []*row) {
	type identity struct {
		policy
		chain string // from the cycle to the operation
	}
	rows, rowOf, known := []*row{}, map[*view]*row{}, map[identity]*row{}
	for _, v := range views {
		id := identity{policyOf(v.tallied, v.at), v.chain().String()}
		r := known[id]
		if r == nil {
			r = &row{policy: id.policy, Callers: []place{}, Calls: []int{}}
			rows, known[id] = append(rows, r), r
		}
		requests, time := v.worst()
		r.Requests, r.Time = r.Requests.worse(requests), span{r.Time.worse(time)}
		if r.Requests.formula != "" {
			r.depth = max(r.depth, len(v.inner))
		}
		r.annotate(v)
		if v.caller != v.at {
			r.Callers = append(r.Callers, v.caller)
		}
		rowOf[v] = r
	}
	return rowOf, rows
}

// annotate notes what the figures of a view rest on, and what is not judged of it.
func (r *row) annotate(v *view) {
	add := func(list *[]string, item string) {
		item = printable.Line(item)
		if !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
	for _, d := range finding.Doubts(v.own) {
		add(&r.Unjudged, d.String())
	}
	atDefault := v.AtDefault
	for _, w := range append([]*view{v}, v.inner...) {
		atDefault |= w.AtDefault & worstcase.Requests
		for _, s := range w.Settings {
			if !s.Given {
				add(&r.Defaults, s.String())
			}
		}
	}
	for _, column := range []struct {
		name  string
		shown bool // it has a value
		from  worstcase.Figures
	}{
		{"requests", r.Requests != unknown, worstcase.Requests | worstcase.Attempts},
		{"time", r.Time.known() || r.Time.formula != "", ^worstcase.Figures(0)},
		{"attempts", r.Attempts != unknown, worstcase.Attempts},
		{"wait", r.Wait.First.known(), worstcase.Wait},
		{"timeout", r.Timeout.figure != unknown || r.Deadline != span{}, worstcase.Timeout},
	} {
		if atDefault&column.from != 0 && column.shown {
			add(&r.AtDefault, column.name)
		}
	}
}

func worstFirst(a, b *row) int {
	return cmp.Or(
		cmp.Compare(b.Requests.rank(), a.Requests.rank()),
		cmp.Compare(b.depth, a.depth),
		cmp.Compare(b.Time.rank(), a.Time.rank()),
		a.Place.compare(b.Place),
	)
}
