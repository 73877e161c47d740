package sim

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	lib "github.com/retrylint/retrylint/internal/known/library"
)

// send builds a request from the knobs of a library's request and client, anew for each attempt.
func (c libraryCall) send(does lib.Send) []*state {
	request := c.args[0]
	parent := c.own(request, lib.Parent)
	return c.eachAlt(parent, func(d *call, client *value) []*state {
		c := libraryCall{d, c.row}
		if parent.kind == choice {
			c.store(c.st, c.slot(request, lib.Parent), client)
		}
		obj := c.newObject(c.row.Policy, does.Set)
		return c.govern(obj, zero, func(st *state, ctx *value) (out []*state) {
			for _, st := range c.on(st).hooks(obj, lib.Before, client, request) {
				req := c.on(st).build(obj, ctx)
				for _, st := range c.on(st).hooks(obj, lib.Prepare, client, req) {
					out = append(out, c.on(st).deliver(obj, req, does.Reply)...)
				}
			}
			return out
		}, false)
	})
}

// hooks calls each function in a knob.
func (c libraryCall) hooks(obj *value, k lib.Knob, args ...*value) []*state {
	states := []*state{c.st}
	for i, hook := range c.list(obj, k) {
		var next []*state
		for _, st := range states {
			next = append(next, c.as(string(k)+strconv.Itoa(i), new(ir.Signature)).on(st).apply(hook, args)...)
		}
		for _, st := range next {
			st.result = nil
		}
		states = c.settle(next)
	}
	return states
}

func (c libraryCall) build(obj, ctx *value) *value {
	url := c.knob(obj, lib.URL)
	if !strings.Contains(url.text(), "://") {
		url = c.concat(c.site, c.knob(obj, lib.BaseURL), url)
	}
	if query := c.entries(obj, lib.Query); !c.peek(c.st, query).isZero() {
		url = c.concat(c.site, c.concat(c.site, url, text("?")), c.digest(c.st, "query", query))
	}
	// Only a reader is sent as it is, and so used up. Anything else is encoded each time.
	body := c.knob(obj, lib.Body)
	if !strings.HasPrefix(body.typ, "*") || !c.standard(body.typ) {
		if form := c.entries(obj, lib.Form); !body.isZero() || !c.peek(c.st, form).isZero() {
			body = c.digest(c.st, "body", body, form)
		}
	}
	if own := c.knob(obj, lib.Context); c.bounds(own).Bounded() {
		ctx = own // a hook may have set it
	}
	req := c.newRequest(ctx, c.knob(obj, lib.Method), url, body)
	c.set(c.st, req, requestHeader, c.entries(obj, lib.Header))
	return req
}

// deliver sends a request, and wraps its response in an object of the library's.
func (c libraryCall) deliver(obj, req *value, replyType string) []*state {
	out := c.as("", roundTrip).do(c.knob(obj, lib.Client), req)
	for _, st := range out {
		c := c.as("reply", c.sig).on(st)
		resp, reply := extract(st.result, 0), c.newObject(replyType, nil)
		c.store(st, c.slot(reply, lib.Response), resp)
		if !resp.isZero() {
			for _, target := range c.list(obj, lib.Results) {
				c.fill(target, c.get(st, resp, responseType+".Body"))
			}
		}
		st.result = tupleOf(reply, extract(st.result, 1))
	}
	return out
}

// write sends the POST of an SDK, whose client has a timeout of its own.
func (c libraryCall) write(does lib.Write) []*state {
	i := slices.IndexFunc(c.sig.Args, func(t ir.Type) bool { return t.Kind == ir.Pointer && strings.HasSuffix(t.Name, c.row.Policy) })
	if i < 0 || len(c.args) != len(c.sig.Args) || len(c.sig.Results) != 2 || !fallible(c.sig) {
		return c.opaque(nil)
	}
	params := within(c.args[i], c.sig.Args[i].Name[1:]+"."+c.row.Policy)
	ctx, sent := zero, []*value{c.args[i]}
	if c.args[i].kind == pointer {
		ctx = c.own(params, lib.Context)
	}
	for j, t := range c.sig.Args[:i] {
		switch t.Kind {
		case ir.Context:
			ctx = c.args[j]
		case ir.String:
			sent = append(sent, c.args[j])
		}
	}
	req := c.newRequest(ctx, text(http.MethodPost), text(shortName(c.name)), c.digest(c.st, "params", sent...))
	header := c.entries(params, lib.Header)
	c.set(c.st, req, requestHeader, header)
	key := c.own(params, lib.Key)
	if key.isZero() && c.peek(c.st, header).isZero() {
		key = c.randomValue()
	} else if key.kind == pointer {
		key = c.peek(c.st, key)
	}
	c.setEntry(c.st, c.site, header, text("Idempotency-Key"), key)

	out := c.as("", roundTrip).wire(c.fresh(c.site, hidden), req, true)
	for _, st := range out {
		st.result = c.on(st).decoded(does, extract(st.result, 0), extract(st.result, 1))
	}
	return out
}

// decoded returns what an SDK makes of a response.
func (c libraryCall) decoded(does lib.Write, resp, err *value) *value {
	if resp.isZero() {
		return tupleOf(zero, err)
	}
	content := c.get(c.st, resp, responseType+".Body").part("decoded")
	content.taint &^= stream
	code := c.get(c.st, resp, responseStatus)
	if code.most() < http.StatusBadRequest || code.kind != constant {
		return tupleOf(content.notZero(), err)
	}
	typ := c.qualify(does.Error)
	return tupleOf(zero, c.alloc(c.st, c.site, "error", recordOf(content, field{typ + "." + does.Status, code})).boxed("*"+typ))
}

// rawResponse returns the *http.Response that the first argument is or holds.
func (c libraryCall) rawResponse() *value {
	if name := c.row.Fields[lib.Response]; name != "" {
		receiver := c.name[:strings.LastIndexByte(c.name, '.')]
		return c.get(c.st, c.args[0], receiver+"."+name)
	}
	return c.args[0]
}

func (c libraryCall) replyField(name string) *value {
	return c.rawResponse().each(func(resp *value) *value {
		if resp.isZero() {
			return zero
		}
		return c.get(c.st, resp, responseType+"."+name)
	})
}

func (c libraryCall) replyContent() *value {
	content := c.replyField("Body").part(c.name)
	content.taint &^= stream
	return content
}

func (c libraryCall) judge(does lib.Judge) *value {
	if does.Errors && !c.args[1].isZero() {
		return condition(c.args[1].isSet(), c.name, c.args[1])
	}
	if t := c.run.trial; does.Refusals && t != nil && c.args[1].has(reply) {
		t.examined(c.args[1], false)
		return boolean(t.outcome == Refused)
	}
	code := c.args[0]
	if len(c.sig.Args) == 0 || c.sig.Args[0].Kind != ir.Int {
		code = c.replyField("StatusCode")
	}
	for _, s := range does.Statuses {
		c.run.trial.pivot(code, number(float64(s.From)))
		c.run.trial.pivot(code, number(float64(s.To)))
	}
	return condition(code.agreed(func(code *value) verdict {
		if code.kind != constant {
			return maybe
		}
		return verdictOf(slices.ContainsFunc(does.Statuses, func(s lib.Span) bool { return s.From <= int(code.num) && int(code.num) <= s.To }))
	}), c.name, code)
}
