package known

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A body that is a reader can be sent only once. A path notes which readers have been sent, until something may have refilled them.

func spentFact(body *value) uint64 { return engine.HashText(body.ID, "spent") }

func inMemory(body *value) bool {
	return body.Type == "*bytes.Reader" || body.Type == "*bytes.Buffer" || body.Type == "*strings.Reader"
}

// spent reports whether a body has been read, and the path has not found it to be nil.
func (c call) spent(body *value) bool {
	body = c.innerReader(body)
	if c.State.Fact(spentFact(body)) == nil {
		return false
	}
	isNil := engine.Compare(token.EQL, ir.Interface, body, engine.Zero)
	return c.State.Decided(isNil) != engine.Yes
}

// spend notes that a body has been read, if it is a reader that cannot be read twice.
func (c call) spend(body *value) {
	body = c.innerReader(body)
	once := body.Agreed(func(body *value) engine.Answer { return engine.AnswerOf(c.readsOnce(body)) })
	if once == engine.Yes {
		c.State.Note(spentFact(body), engine.True)
	}
}

// innerReader returns the reader that a struct embeds and leaves all reading to. Any other body is its own reader.
//
//	type nopCloser struct{ io.Reader }
func (c call) innerReader(body *value) *value {
	if body.Kind != engine.Record || body.Type == "" {
		return body
	}
	if read, has := c.Method(body.Type, "Read"); has == engine.Yes && read.Field != "" && read.Type.Kind.Boxed() {
		return c.Field(body, read.Field)
	}
	return body
}

// readsOnce reports whether a body is a standard reader with something in it, or a caller's reader or file.
// A reader of any other type may rewind itself.
func (c call) readsOnce(body *value) bool {
	switch body.Kind {
	case engine.Pointer:
		return c.standard(body.Type) && !c.Peek(c.State, body).IsZero()
	case engine.Unknown:
		isParameter := slices.ContainsFunc(c.Frame.First().Args, func(arg *value) bool { return arg.ID == body.ID })
		return isParameter && (body.Type == "" || body.Type == "*os.File")
	}
	return false
}

// refill notes that a reader was handed to code that may rewind it or write to it.
func (c call) refill(body *value) {
	if fact := spentFact(body); c.State.Fact(fact) != nil {
		c.State.Note(fact, nil)
	}
}
