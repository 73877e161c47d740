package carry

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// A Value is something that is made once for each run of a retry.
type Value struct {
	Name string // what to call it at the start, give or take a number
	Type string
	// Comment, if set, is a line that goes above its making.
	Comment string
	// Make spells the expression that makes it, for use at a position.
	Make func(token.Pos) string
	// Alone is what a helper is passed by its other callers. If it is empty, they each make a value.
	Alone string
}

func (v Value) commented(code string) string { return strings.TrimPrefix(v.Comment+"\n"+code, "\n") }

// Shared reports whether other callers come to the site too, with the value's Alone.
func (r *Route) Shared() bool {
	return slices.ContainsFunc(r.hops, func(h hop) bool { return h.variant != "" && ast.Node(h.decl) != r.Cycle })
}

// Carry declares a value at the start of the route, and returns its name at the site.
// It passes the value down through the helpers on the way, whose other callers are not affected.
// It splits one helper at most: a chain of twins is a change of design, which is the author's to make.
func (r *Route) Carry(v Value) (name string) {
	if splits := slices.DeleteFunc(slices.Clone(r.hops), func(h hop) bool { return h.variant == "" || h.passed != nil }); len(splits) > 1 {
		r.b.Spoil()
	}
	if r.Start != nil {
		name = r.b.Fresh(r.Start.Pos(), v.Name)
		r.b.Declare(r.Start, v.commented(name+" := "+v.Make(r.Start.Pos())))
	}
	for _, h := range slices.Backward(r.hops) {
		if h.closure != nil {
			name = h.widen(r.b, v.Type, name)
			continue
		}
		if h.passed != nil {
			return r.reuse(h, v, name)
		}
		param, inside := r.b.Unused(h.decl, "key"), h.decl.Body.Lbrace+1
		switch {
		case h.variant == "":
			addParam(r.b, h.decl.Type.Params, param, v.Type)
		case ast.Node(h.decl) == r.Cycle:
			name = param
			h.split(r.b, param, v.Type, v.commented(h.forward(v.Make(inside))))
		case v.Alone == "":
			h.split(r.b, param, v.Type, h.forward(v.Make(inside)))
		default:
			h.split(r.b, param, v.Type, h.forward(v.Alone))
		}
		for _, call := range h.calls {
			h.redirect(r.b, call, name)
		}
		name = param
	}
	return name
}

// reuse sends the calls of a helper to the variant that it has already. The helper is then off the
// route, so the value's name at the site is the helper's own argument, which changes nothing.
func (r *Route) reuse(h hop, v Value, name string) string {
	if h.decl != r.hops[0].decl || !syntax.Is(r.b.Info.TypeOf(h.passed), v.Type) || r.Start == nil {
		r.b.Spoil()
	}
	for _, call := range h.calls {
		h.redirect(r.b, call, name)
	}
	return r.b.Text(h.passed)
}

// Reuses reports whether the site is a helper's call of the variant that an earlier fix has given it.
func (r *Route) Reuses() bool { return len(r.hops) > 0 && r.hops[0].passed != nil }

// Origins returns the positions at which Carry may call Make.
func (r *Route) Origins() (origins []token.Pos) {
	if r.Start != nil {
		origins = append(origins, r.Start.Pos())
	}
	for _, h := range r.hops {
		if h.decl != nil {
			origins = append(origins, h.decl.Body.Lbrace+1)
		}
	}
	return origins
}
