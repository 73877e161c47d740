// Package phrase words the parts that the rules' messages share.
package phrase

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/words"
)

// Operation names what is sent or called: "POST /v1/charges", "net.Dial".
func Operation(op known.Op, req *known.Request) string {
	switch {
	case op.Name != "":
		return op.Name
	case op.Kind != known.Exchange:
		return "the callback"
	}
	method, path := strings.Join(req.Methods, "/"), path(req.URL)
	switch {
	case method != "" && path != "":
		return method + " " + path
	case method != "":
		return "the " + method + " request"
	case path != "":
		return "the request to " + path
	}
	return "the HTTP request"
}

// Vague reports whether [Operation] has to leave out an HTTP request's method, or the end of its path.
func Vague(op known.Op, req *known.Request) bool {
	url, _, _ := strings.Cut(req.URL, "?")
	return op.Name == "" && (len(req.Methods) == 0 || path(url) == "" || strings.HasSuffix(url, words.Hole))
}

// Of names the operation of a fault.
func Of(f *finding.Fault) string {
	if f.Retry != nil && f.Retry.Whole {
		return whole(f.Retry)
	}
	return Operation(f.Op, f.Request)
}

// path is the part of a URL that tells operations apart, with * for what is not
// known. The host and the query are left out, since they may hold secrets, and so are tokens.
func path(url string) string {
	return Redact(strings.ReplaceAll(words.PathOf(url), words.Hole, "*"))
}

// Outcomes lists how an operation fails: "a network error, 500 or 503".
func Outcomes(outcomes []known.Outcome) string {
	var names []string
	for _, o := range outcomes {
		name := o.Label
		if o == known.Failed || o == known.Declined {
			name = "an error"
		} else if o.Status == 0 && o != known.ErrorInBody {
			name = "a network error"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if n := len(names) - 1; n > 0 {
		return strings.Join(names[:n], ", ") + " or " + names[n]
	}
	return strings.Join(names, "")
}

// Duration spells nanoseconds as time.Duration does.
func Duration(ns float64) string { return time.Duration(min(ns, math.MaxInt64/2)).String() }

// Away names a site if it is not in the function of the finding: " (api.go:12)". Else it returns "".
func Away(f *finding.Fault, what string, s *engine.Site) string {
	outer := func(s *engine.Site) string {
		name, _, _ := strings.Cut(s.Func.Name, "$")
		return name
	}
	if s == nil || s.Source.Line == 0 || outer(s) == outer(f.At) {
		return ""
	}
	if s.Package() != f.At.Package() {
		return fmt.Sprintf(" (%s at %s/%s)", what, ir.Base(s.Package()), s)
	}
	return fmt.Sprintf(" (%s at %s)", what, s)
}

// Retry is the cause that all the faults of one retry share.
func Retry(f *finding.Fault) string { return "the retry at " + f.Retry.Site.String() }
