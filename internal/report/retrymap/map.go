// Package retrymap lists the retries of a program, sound ones too, with what each does when its dependency is down.
package retrymap

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// A Map has one row for each retry, the worst first.
type Map struct {
	rows []*row
}

// A row is one retry with one operation and one policy.
type row struct {
	ID int `json:"id"`
	policy
	Requests figure  `json:"requests"`
	Time     span    `json:"time"`
	Callers  []place `json:"callers"`
	Calls    []int   `json:"calls"` // the rows that its operation runs

	shared bool // another row has the same place
}

// New draws the map of a live run. Files are named for someone who works in dir.
func New(result *lint.Result, dir string) *Map {
	a := newAtlas(result.Packages, dir)
	views := viewsOf(result.Packages, a)
	rowOf, rows := merge(views)
	slices.SortStableFunc(rows, worstFirst)
	for i, r := range rows {
		r.ID = i + 1
		r.shared = slices.ContainsFunc(rows, func(other *row) bool { return other != r && other.Place == r.Place })
	}
	for _, v := range views {
		for _, inner := range v.callees() {
			rowOf[v].Calls = append(rowOf[v].Calls, rowOf[inner].ID)
		}
	}
	for _, r := range rows {
		slices.Sort(r.Calls)
		slices.SortFunc(r.Callers, place.compare)
		r.Calls, r.Callers = slices.Compact(r.Calls), slices.Compact(r.Callers)
	}
	return &Map{rows}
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
		r.Requests, r.Time = r.Requests.max(requests), span{r.Time.max(time)}
		if v.caller != v.at {
			r.Callers = append(r.Callers, v.caller)
		}
		rowOf[v] = r
	}
	return rowOf, rows
}

func worstFirst(a, b *row) int {
	return cmp.Or(
		cmp.Compare(b.Requests.rank(), a.Requests.rank()),
		cmp.Compare(b.Time.rank(), a.Time.rank()),
		a.Place.compare(b.Place),
	)
}
