package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// Inert implements [engine.World].
func (w *World) Inert(in *ir.Instr) bool {
	if in.Op == ir.Invoke && in.Name == "Error" && len(in.Args) == 1 {
		return true
	}
	name := in.Callee()
	if in.Op == ir.CallValue || !w.standard(name) || w.m.EffectsOfInstr(in)&^engine.Draws != 0 {
		return false
	}
	if _, modelled := w.m.Model(name); modelled && strings.HasPrefix(name, "sync.") {
		return false
	}
	return w.mannerOf(name)&blocks == 0 && !slices.ContainsFunc(in.Call.Args, isActive)
}

// Alters implements [engine.World].
func (w *World) Alters(in *ir.Instr) bool {
	name := in.Callee()
	if Exchanges(in.Call) || in.Op == ir.Invoke && in.Name == "Error" {
		return false
	}
	if in.Op == ir.CallValue || !w.standard(name) {
		return true
	}
	if m, modelled := w.m.Model(name); modelled {
		return m.Effects&engine.Sends == 0 && !onlyComputes(name)
	}
	return w.mannerOf(name)&(writesFirst|fillsRest|shares) != 0
}

// isActive reports whether any use of a value may matter: a function may be called, and a stream read, rewound or closed.
func isActive(t ir.Type) bool {
	path, _ := ir.Split(t.Name)
	return t.Kind == ir.Function || path == "io" || path == "bufio" || t.Name == "*os.File" || strings.HasSuffix(t.Name, "Reader") || t.Name == "*bytes.Buffer"
}

// onlyComputes reports whether the model of a standard function leaves its arguments as they are.
func onlyComputes(name string) bool {
	switch path, rest := ir.Split(name); path {
	case "strings", "strconv", "math", "path", "regexp", "time", "context", "slices", "cmp":
		return !strings.HasPrefix(rest, "Builder.") && !strings.HasSuffix(rest, ".Reset")
	case "fmt":
		return strings.HasPrefix(rest, "Sprint") || rest == "Errorf"
	case "errors":
		return rest != "As"
	case "net/http", "net/url":
		return !strings.Contains(rest, ".Set") && !strings.Contains(rest, ".Add") && !strings.Contains(rest, ".Del")
	}
	return false
}
