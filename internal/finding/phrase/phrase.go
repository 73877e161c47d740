// Package phrase words the parts that the rules' messages share.
package phrase

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/sim"
)

// Operation names what is sent or called: "POST /v1/charges", "net.Dial".
func Operation(op sim.Op, req *model.Request) string {
	switch {
	case op.Kind == sim.Callback:
		return "the callback"
	case op.Kind != sim.HTTP:
		return op.Name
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

// Of names the operation of a fault.
func Of(f *model.Fault) string { return Operation(f.Op, f.Request) }

var origin = regexp.MustCompile(`^(.*://[^/]*|\x00)`)

// path is the part of a URL that tells operations apart, with * for what is not
// known. The host and the query are left out, since they may hold secrets.
func path(url string) string {
	url, _, _ = strings.Cut(url, "?")
	url = origin.ReplaceAllString(url, "")
	if strings.Trim(url, "/:"+words.Hole) == "" {
		return ""
	}
	return strings.ReplaceAll(url, words.Hole, "*")
}

// Outcomes lists how an operation fails: "a network error, 500 or 503".
func Outcomes(op sim.Op, outcomes []model.Outcome) string {
	if op.Kind != sim.HTTP {
		return "an error"
	}
	var names []string
	for _, o := range outcomes {
		name := strconv.Itoa(o.Status())
		if o.Status() < 300 {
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
func Away(f *model.Fault, what string, s *model.Site) string {
	outer := func(s *model.Site) string {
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
func Retry(f *model.Fault) string { return "the retry at " + f.Retry.Site.String() }
