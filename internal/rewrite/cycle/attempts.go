package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
	"github.com/retrylint/retrylint/internal/settings"
)

// Attempts spells the cap that a fix gives a retry, for use at a position. It is the user's setting, or else the constant
// by which the function already caps other failures. Failing those the fix is unsafe, since only the user knows the right number.
func Attempts(b *edit.Builder, f *finding.Fault, pos token.Pos) string {
	if set := settings.Of(b.Pass).Attempts; set > 0 {
		return strconv.Itoa(set)
	}
	if own := ownCap(b, f, pos); own != "" {
		return own
	}
	limit := strconv.Itoa(fitting(f))
	b.Provided("it is right to give up after " + limit + " attempts")
	return limit
}

var capName = regexp.MustCompile(`(?i)max\w*(retr|attempt|tries)|(retry|retries|attempts?)_?(max|limit|count|times)`)

// ownCap returns the name of a constant that the function of a retry uses as a cap, or "". A cap of under three is for some special case.
func ownCap(b *edit.Builder, f *finding.Fault, pos token.Pos) string {
	if f.Retry.Library != nil {
		return ""
	}
	for id := range syntax.Nodes[*ast.Ident](b.Files.DeclAt(pos)) {
		k, ok := b.Info.Uses[id].(*types.Const)
		isInt := ok && types.AssignableTo(k.Type(), types.Typ[types.Int])
		if isInt && capName.MatchString(id.Name) && syntax.Int(b.Info, id) >= 3 && b.Lookup(pos, id.Name) == k {
			return id.Name
		}
	}
	return ""
}

// fitting returns a round number of attempts that lasts about as long as [retry.Patience].
func fitting(f *finding.Fault) int {
	fit := f.Retry.Fit(f.Outcomes[0])
	switch {
	case !slices.ContainsFunc(f.Outcomes, func(o known.Outcome) bool { return !f.Retry.Repairs(o) }):
		fit = 0 // it logs in again each time, and too much of that locks an account
	case fit == 0:
		fit = 100
	}
	for _, n := range []int{10, 15, 20, 30, 50, 100, 200} {
		if float64(n) >= fit {
			return n
		}
	}
	return 300
}
