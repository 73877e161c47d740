package known

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known/guess"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func connectAdapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"NewRequest":     computes(newConnectRequest),
			"Request.Header": computes(connectHeader),
			"CodeOf":         computes(connectCode),
		},
		effect:   connectEffect,
		describe: nameConnectCall,
	}
}

// hasEmptyKey is the fact of a request that its message has a field for a key, and nothing in it.
const hasEmptyKey = "empty key"

func newConnectRequest(c libraryCall) *value {
	message := c.arg(0)
	request := c.fieldsOf(c.qualify("Request"), engine.Field{Name: "Msg", Value: message})
	if c.leavesKeyEmpty(message, c.Sig.Key) {
		c.State.Note(factOf(request, hasEmptyKey), engine.True)
	}
	return request
}

// connectHeader returns the headers of a request, which are made when they are first asked for.
func connectHeader(c libraryCall) *value {
	field := c.qualify("Request") + ".header"
	if c.Get(c.State, c.arg(0), field).IsZero() {
		c.Set(c.State, c.arg(0), field, c.Alloc(c.State, c.Site, "header", engine.Zero))
	}
	return c.Get(c.State, c.arg(0), field)
}

// connectCode is CodeOf. There is no code for success, so that of nil is CodeUnknown.
func connectCode(c libraryCall) *value {
	const codeUnknown = 2
	if c.arg(0).IsZero() {
		return engine.Number(codeUnknown)
	}
	return c.statusIn(c.arg(0), codeUnknown)
}

// connectEffect takes a call for a write if its message leaves a key empty, and all its headers are in sight.
func connectEffect(c libraryCall, policy *value, said lib.Effect) lib.Effect {
	request := c.arg(-1)
	if !c.noted(request, hasEmptyKey) || !engine.Closed(c.Content(c.State, c.field(request, "header"))) {
		return said
	}
	return c.effectOfKeyed(connectName(c, policy))
}

// nameConnectCall names a call after its procedure. If a generated client makes it, the send is at that client's caller.
func nameConnectCall(c libraryCall, policy *value, op *Op) {
	op.Name = connectName(c, policy)
	op.Request.Probe = c.guesses(guess.Probe, op.Name)
	if inConnectStub(c) && c.Site.Caller != nil {
		op.Request.Send, op.Request.Made = c.Site.Caller, c.Site.Caller
	}
}

func connectName(c libraryCall, policy *value) string {
	if name := procedureName(c.knob(policy, lib.URL).Text()); name != "" {
		return name
	}
	if inConnectStub(c) {
		return ShortName(c.Frame.Name)
	}
	return c.readersName()
}

// inConnectStub reports whether a call is in a file that protoc-gen-connect-go has written.
func inConnectStub(c libraryCall) bool { return strings.HasSuffix(c.Site.Source.File, ".connect.go") }
