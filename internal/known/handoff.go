package known

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// handedOff names the object that holds a request between its send and the call of its receiver. See [ir.Handoff].
const handedOff = "handoff"

// handOff runs an instruction that has the mode [ir.Handoff]. It returns nil if that is to be run as any other.
func (w *World) handOff(fr *engine.Frame, in *ir.Instr, st *state) *value {
	switch {
	case in.Op == ir.Send:
		w.m.Store(st, w.m.Permanent(handedOff), fr.Operand(st, in.Args[1]))
		return engine.Zero
	case in.Op == ir.Unknown:
		return engine.NewUnknown(fr.Site(in).ID(), engine.Given) // an argument of the receiver, which is the same for each request
	case in.Op == ir.Receive && fr.HandedOff():
		return engine.CommaOK(in, w.request(st), engine.True)
	}
	return nil
}

// request returns the request that was last handed off on a path.
func (w *World) request(st *state) *value { return w.m.Peek(st, w.m.Permanent(handedOff)) }
