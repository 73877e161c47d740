package rule

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// An Operation is a write that suffers from a finding, as one caller makes it. It is plain
// data, so that the command can bring together those of all packages.
type Operation struct {
	Name     string   // such as "POST /v1/charges"
	Message  string   // what the finding says of it
	Identity string   // of the finding
	Route    []string // see [finding.Route]
	Path     string   // of the caller's package
	Source   string   // the caller's line, such as "pay.go:12"
	Open     bool     // each caller of its function makes a write of its own, since it supplies the address or the content
	Ignored  bool     // by a comment

	// What [Relate] has found out.
	Echo    bool // it only calls an operation that is complete, and so is that one again
	Through bool // it is on the way of other operations, which stand for it
}

// Suffers reports whether the operation is one that its finding lists.
func (op *Operation) Suffers() bool { return !op.Ignored && !op.Echo && !op.Through }

// A Call is an operation in the package being analysed.
type Call struct {
	Operation
	Pos, End token.Pos
	spots    []token.Pos // where a comment accepts it
}

func (r *Rule) call(op *finding.Operation) *Call {
	name := phrase.Of(&op.Fault)
	holdsRetry := op.Use.Height() == 0 || op.At.Same(op.Cause) // the loop itself, or a callback for one
	carriesData := op.Request.Varies || op.Op.Name != "" && len(op.Use.Entry.Params) > 0
	c := &Call{Pos: op.Pos(), spots: []token.Pos{op.Pos()}, Operation: Operation{
		Name: printable.Line(name), Message: r.Message(&op.Fault), Identity: op.Identity,
		Route: finding.Route(op.Op.Site), Path: op.At.Package(), Source: op.At.String(),
		Open: phrase.Vague(op.Op, op.Request) || holdsRetry && carriesData,
	}}
	if r.Advice != "" {
		c.Message += "; " + r.Advice
	}
	c.Message = printable.Line(c.Message)
	for _, s := range append(op.Use.Site.Path(), op.Cause) {
		if s.Home() && s.Instr != nil {
			c.spots = append(c.spots, s.Source.Pos())
		}
	}
	return c
}

// via returns the line of the call at which a fault stands for want of a place at its cause, or "".
func (r *Rule) via(f *finding.Fault) string {
	if !r.OfOperation || r.Place(f).Same(f.At) {
		return ""
	}
	return f.At.Line()
}

// Relate works out how the operations of one rule bear on each other. One that runs
// through another takes on its finding and its comment, and either stands for it or is an echo of it.
func Relate(ops []*Operation) {
	byRoute := map[string][]*Operation{}
	for _, op := range slices.SortedStableFunc(slices.Values(ops), func(a, b *Operation) int { return len(a.Route) - len(b.Route) }) {
		var inner []*Operation
		for i := 1; i < len(op.Route) && len(inner) == 0; i++ {
			inner = byRoute[strings.Join(op.Route[i:], " ")]
		}
		for _, in := range inner {
			op.Identity = cmp.Or(op.Identity, in.Identity)
			op.Ignored = op.Ignored || in.Ignored
			op.Echo = op.Echo || in.Name == op.Name && !in.Open
		}
		for _, in := range inner {
			in.Through = in.Through || !op.Echo
		}
		route := strings.Join(op.Route, " ")
		byRoute[route] = append(byRoute[route], op)
	}
}

// Affects returns the end of a message that lists some operations, for a finding in the package with the given path.
func Affects(ops []*Operation, path string) string {
	var names []string
	listed := map[string]bool{} // one call may lead to the retry by several routes
	for _, op := range ops {
		source := op.Source
		if op.Path != path {
			source = ir.Base(op.Path) + "/" + source
		}
		if name := fmt.Sprintf("%s (%s)", op.Name, printable.Line(source)); !listed[name] {
			listed[name], names = true, append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "; it affects " + strings.Join(names, ", ")
}

// Passes reports whether the operation leads through the call on a line, as a route names that.
func (op *Operation) Passes(line string) bool { return slices.Contains(op.Route, line) }
