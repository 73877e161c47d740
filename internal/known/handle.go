package known

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// isHandle reports whether values of a type are the means by which work is done, and no part of the work.
func isHandle(t ir.Type) bool {
	return (t.Kind == ir.Pointer || t.Kind == ir.Interface) && guess.HandleType.Matches(ir.Last(t.Name))
}

// borrowed reports whether a value is a client or a connection that the attempt got from a pool:
//
//	conn := <-p.idle // or: conn := p.get()
//
// Another one makes no other operation. One that the cycle itself picks from a list is another server's.
func (w *World) borrowed(v *value, t ir.Type) bool {
	s := w.stage()
	if v.Moved == nil || !s.watches() || !isHandle(t) {
		return false
	}
	pickedByCycle := v.Moved.How == engine.Element && v.Moved.Site.Func == s.Frame.Code
	if pickedByCycle || v.Moved.How == engine.Told {
		return false
	}
	s.Rely(guess.HandleType)
	return true
}
