package known

import (
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// mayHalt matches the names of those logging functions that may be the ones to end the process.
var mayHalt = regexp.MustCompile(`(?i)fatal|panic|exit|die|must|check|assert|abort|fail`)

// Logs implements [engine.World].
func (w *World) Logs(caller *engine.Code, in *ir.Instr) bool {
	if in.Op == ir.CallValue || in.Call.Fallible() || slices.ContainsFunc(in.Call.Args, isFunction) {
		return false
	}
	name := in.Callee()
	logs, asked := w.loggers[name]
	if !asked {
		logs = w.isLogger(in)
		w.loggers[name] = logs
	}
	// Within a package that is named for logs or metrics, only the function's own name tells.
	if path, rest := ir.Split(name); logs && path == caller.Package {
		return guess.LogCall.Matches(rest)
	}
	return logs
}

func isFunction(t ir.Type) bool { return t.Kind == ir.Function }

// isLogger reports whether a call is of a function that is named as a logger, and is not seen to do more.
func (w *World) isLogger(in *ir.Instr) bool {
	name := in.Callee()
	if !Logs(name) || mayHalt.MatchString(ir.Last(name)) {
		return false
	}
	return w.m.EffectsOfInstr(in)&(engine.Sends|engine.Waits|engine.Keyed) == 0
}
