package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// Alters implements [engine.World].
func (w *World) Alters(in *ir.Instr) bool {
	name := in.Callee()
	if Exchanges(in.Call) || w.Inert(in) {
		return false
	}
	if in.Op == ir.CallValue || !w.standard(name) {
		return true
	}
	if m, modelled := w.m.Model(name); modelled {
		return m.Effects&engine.Sends == 0 && !strings.HasPrefix(name, "net/http.NewRequest")
	}
	return w.mannerOf(name)&(writesFirst|fillsRest|shares) != 0
}

// Inert implements [engine.World].
func (w *World) Inert(in *ir.Instr) bool {
	name := in.Callee()
	switch {
	case in.Op == ir.CallValue:
		return false
	case in.Op == ir.Invoke && in.Name == "Error" && len(in.Args) == 1:
		return true
	case !w.standard(name) || w.Effects(in) != 0 || slices.ContainsFunc(in.Call.Args, isActive):
		return false
	}
	if m, modelled := w.m.Model(name); modelled {
		return m.Effects == 0 && inertModel(name)
	}
	return w.mannerOf(name)&(writesFirst|fillsRest|shares|blocks) == 0
}

// isActive reports whether any use of a value may matter: a function may be called, and a stream read, rewound or closed.
func isActive(t ir.Type) bool {
	path, _ := ir.Split(t.Name)
	return t.Kind == ir.Function || path == "io" || path == "bufio" || t.Name == "*os.File" || strings.HasSuffix(t.Name, "Reader") || t.Name == "*bytes.Buffer"
}

// inertModel reports whether the model of a standard function only computes a result.
func inertModel(name string) bool {
	switch path, rest := ir.Split(name); path {
	case "strings", "strconv", "math", "path", "regexp", "time":
		return !strings.HasPrefix(rest, "Builder.")
	case "fmt":
		return strings.HasPrefix(rest, "Sprint") || rest == "Errorf"
	case "errors":
		return rest != "As"
	case "net/http":
		return rest == "Header.Get" || rest == "Request.Context"
	case "net/url":
		return rest == "URL.String" || rest == "URL.Query"
	}
	return false
}
