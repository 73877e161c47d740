package known

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
	"github.com/retrylint/retrylint/internal/known/words"
)

// Some protocols send every call as a POST, and only the body tells a read from a write:
//
//	{"jsonrpc": "2.0", "method": "getBlockCount"}
//	{"query": "query Viewer { viewer { login } }"}
//
// Encoding loses all that is known of the fields, so they are judged just before, and the bytes carry the verdict as the taint readOnly.

// onlyReads reports whether a POST or a PATCH is shown to change nothing: by its path, by its body, or by its reply.
func (c call) onlyReads(r *Request, body *value) bool {
	return c.hasReadPath(r) || c.isRead(body) || c.isGrant(r)
}

// hasReadPath reports whether a request goes to a path such as /search or /oauth/token, and nothing else shows that it writes.
func (c call) hasReadPath(r *Request) bool {
	return c.guesses(guess.ReadPath, r.URL) && !c.guesses(guess.HoldPath, r.URL) && !c.spellsMutation(r)
}

// spellsMutation reports whether the functions that make and send a request spell out a GraphQL mutation, and no query.
func (c call) spellsMutation(r *Request) bool {
	spelt := func(is func(text string) bool) bool {
		has := func(s *engine.Site) bool {
			return slices.ContainsFunc(s.Func.Consts, func(k ir.Const) bool { return k.Str != "" && is(k.Str) })
		}
		return c.Site.Innermost(has) != nil || r.Made.Innermost(has) != nil
	}
	return spelt(words.SpellsMutation) && !spelt(words.SpellsQuery)
}

// encode returns the bytes that some data is encoded as, with the taint readOnly if the data asks for a read.
func (c call) encode(bytes, data *value) *value {
	if c.asksToRead(data) {
		return bytes.Tainted(readOnly)
	}
	return bytes
}

// encodedBy is encode for the result of a function of the standard library, which need not be an encoder.
func (c call) encodedBy(result *value) *value {
	switch c.Name {
	case "encoding/json.Marshal", "encoding/json.MarshalIndent":
		return c.encode(result, c.arg(0))
	case "encoding/json.Encoder.Encode":
		return c.encode(result, c.arg(1))
	}
	return result
}

// asksToRead reports whether a value is a read of JSON-RPC or GraphQL: as a struct or a map, as JSON, or as a batch of reads.
func (c call) asksToRead(data *value) bool {
	if batch, _ := c.Elements(c.State, data); len(batch) > 0 {
		return !slices.ContainsFunc(batch, func(call *value) bool { return !c.isRead(call) })
	}
	return c.isRead(data)
}

// isRead is asksToRead for a single call.
func (c call) isRead(data *value) bool {
	content := c.pointee(data)
	if content.Has(readOnly) {
		return true
	}
	fields := words.FieldsInJSON(content.Text())
	for _, f := range content.Fields {
		fields[words.Fold(bareName(f))] = f.Value.Text()
	}
	if words.IsGraphQLQuery(fields["query"]) {
		return true
	}
	return isJSONRPC(fields) && c.isReadProcedure(fields["method"])
}

// isJSONRPC reports whether some fields are those of a call of JSON-RPC. A struct may have any name for the field that holds the version.
func isJSONRPC(fields map[string]string) bool {
	for name, text := range fields {
		if name == "jsonrpc" || name == "params" || text == "2.0" {
			return true
		}
	}
	return false
}

// isReadProcedure reports whether the name of a remote procedure says that it changes nothing.
func (w *World) isReadProcedure(name string) bool {
	return w.guesses(guess.ReadProcedure, name) && !w.guesses(guess.CreatingProcedure, name)
}

// isGrant reports whether a POST to an address that is not known asks for an OAuth token. The code shows that by what it takes from the reply:
//
//	var reply struct {
//		Token string `json:"access_token"`
//	}
//	json.NewDecoder(resp.Body).Decode(&reply)
//
// Where the path is known, that decides, since a sign-up may be answered with a token too.
func (c call) isGrant(r *Request) bool {
	if words.PathOf(r.URL) != "" {
		return false
	}
	// A function that sends twice may fetch a token first, and then write with it.
	readsToken := func(s *engine.Site) bool { return c.readsAccessToken(s.Func) && c.sendsOnce(s.Func) }
	return c.Site.Innermost(readsToken) != nil
}

// readsAccessToken reports whether a function hands a decoder a struct with a field for an access token.
func (w *World) readsAccessToken(fn *engine.Code) bool {
	for in := range fn.Instrs() {
		if slices.ContainsFunc(in.Tokens, func(name string) bool { return w.guesses(guess.TokenReply, name) }) {
			return true
		}
	}
	return false
}

// sendsOnce reports whether just one call in a function may send anything.
func (w *World) sendsOnce(fn *engine.Code) bool {
	sends := 0
	for in := range fn.Instrs() {
		if !in.IsCall() {
			continue
		}
		effects := w.Effects(in)
		if model, ok := w.m.Model(in.Callee()); ok {
			effects |= model.Effects
		} else if callee := w.m.Named(in.Callee()); callee != nil {
			effects |= w.m.EffectsOf(callee)
		}
		if effects&engine.Operates != 0 {
			sends++
		}
	}
	return sends <= 1
}
