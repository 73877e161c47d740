package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// Many libraries have a package errors that mirrors the standard one, and so gets its models. A name
// alone does not make a function the same, though: one library's As is "func As[T error](error) (T, bool)".

// A shape is the kinds of a function's first arguments, and of its one result.
type shape struct {
	args   []ir.Kind
	more   bool // further arguments may follow
	result ir.Kind
}

var (
	wraps = shape{args: []ir.Kind{ir.Error}, more: true, result: ir.Error}

	// errorShapes has the signatures that the models of package errors expect.
	errorShapes = map[string]shape{
		"New":    {args: []ir.Kind{ir.String}, result: ir.Error},
		"Errorf": {args: []ir.Kind{ir.String, ir.List}, result: ir.Error},
		"Join":   {args: []ir.Kind{ir.List}, result: ir.Error},
		"Unwrap": {args: []ir.Kind{ir.Error}, result: ir.Error},
		"Is":     {args: []ir.Kind{ir.Error, ir.Error}, result: ir.Bool},
		"As":     {args: []ir.Kind{ir.Error, ir.Interface}, result: ir.Bool},

		"Wrap": wraps, "Wrapf": wraps, "WithStack": wraps, "WithMessage": wraps, "WithMessagef": wraps,
		"Trace": wraps, "Annotate": wraps, "Annotatef": wraps,
	}
)

func (s shape) fits(c call) bool {
	if len(c.Sig.Results) != 1 || c.Sig.Results[0].Kind != s.result {
		return false
	}
	if len(c.Args) < len(s.args) || len(c.Args) > len(s.args) && !s.more {
		return false
	}
	for i, kind := range s.args {
		if c.TypeOf(i).Kind != kind {
			return false
		}
	}
	return true
}

// mirrorModel returns the model of a dependency's function that stands for one of package errors, or else the zero model.
func (w *World) mirrorModel(name string) model {
	path, rest := ir.Split(name)
	shape, ok := errorShapes[rest]
	mirrors := slices.ContainsFunc([]string{"/errors", "/xerrors"}, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
	if !ok || !mirrors || w.m.Named(name) != nil {
		return model{}
	}
	standard := standardModels()["errors."+rest]
	return model{run: func(c call) []*state {
		if !shape.fits(c) {
			return c.unread(nil)
		}
		return standard.run(c)
	}}
}
