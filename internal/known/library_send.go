package known

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// send builds a request from the knobs of a library's request and client, anew for each attempt.
func (c libraryCall) send(does lib.Send) []*state {
	request := c.Args[0]
	parent := c.own(request, lib.Parent)
	return c.eachAlt(parent, func(d call, client *value) []*state {
		c := libraryCall{d, c.row}
		if parent.Kind == engine.Choice {
			c.Store(c.State, c.slot(request, lib.Parent), client)
		}
		obj := c.newObject(c.row.Policy, does.Set)
		return c.govern(obj, engine.Zero, func(st *state, ctx *value) (out []*state) {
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
	states := []*state{c.State}
	for i, hook := range c.list(obj, k) {
		var next []*state
		for _, st := range states {
			next = append(next, c.as(string(k)+strconv.Itoa(i), new(ir.Signature)).on(st).Apply(hook, args)...)
		}
		for _, st := range next {
			st.Result = nil
		}
		states = c.Settle(next)
	}
	return states
}

func (c libraryCall) build(obj, ctx *value) *value {
	url := c.knob(obj, lib.URL)
	if !strings.Contains(url.Text(), "://") {
		url = c.Concat(c.Site, c.knob(obj, lib.BaseURL), url)
	}
	if query := c.entries(obj, lib.Query); !c.Peek(c.State, query).IsZero() {
		url = c.Concat(c.Site, c.Concat(c.Site, url, engine.Text("?")), c.Digest(c.State, "query", query))
	}
	// Only a reader is sent as it is, and so used up. Anything else is encoded each time.
	body := c.knob(obj, lib.Body)
	if !strings.HasPrefix(body.Type, "*") || !c.standard(body.Type) {
		if form := c.entries(obj, lib.Form); !body.IsZero() || !c.Peek(c.State, form).IsZero() {
			body = c.Digest(c.State, "body", body, form)
		}
	}
	if own := c.knob(obj, lib.Context); c.Bounds(own).Bounded() {
		ctx = own // a hook may have set it
	}
	req := c.newRequest(ctx, c.knob(obj, lib.Method), url, body)
	c.Set(c.State, req, requestHeader, c.entries(obj, lib.Header))
	return req
}

// deliver sends a request, and wraps its response in an object of the library's.
func (c libraryCall) deliver(obj, req *value, replyType string) []*state {
	out := c.as("", roundTrip).do(c.knob(obj, lib.Client), req)
	for _, st := range out {
		c := c.as("reply", c.Sig).on(st)
		resp, reply := engine.Extract(st.Result, 0), c.newObject(replyType, nil)
		c.Store(st, c.slot(reply, lib.Response), resp)
		if !resp.IsZero() {
			for _, target := range c.list(obj, lib.Results) {
				c.fill(target, c.Get(st, resp, responseType+".Body"))
			}
		}
		st.Result = engine.TupleOf(reply, engine.Extract(st.Result, 1))
	}
	return out
}

// write sends the POST of an SDK, whose client has a timeout of its own.
func (c libraryCall) write(does lib.Write) []*state {
	i := slices.IndexFunc(c.Sig.Args, func(t ir.Type) bool { return t.Kind == ir.Pointer && strings.HasSuffix(t.Name, c.row.Policy) })
	if i < 0 || len(c.Args) != len(c.Sig.Args) || len(c.Sig.Results) != 2 || !c.Sig.Fallible() {
		return c.unread(nil)
	}
	params := engine.Within(c.Args[i], c.Sig.Args[i].Name[1:]+"."+c.row.Policy)
	ctx, sent := engine.Zero, []*value{c.Args[i]}
	if c.Args[i].Kind == engine.Pointer {
		ctx = c.own(params, lib.Context)
	}
	for j, t := range c.Sig.Args[:i] {
		switch t.Kind {
		case ir.Context:
			ctx = c.Args[j]
		case ir.String:
			sent = append(sent, c.Args[j])
		}
	}
	req := c.newRequest(ctx, engine.Text(http.MethodPost), engine.Text(ShortName(c.Name)), c.Digest(c.State, "params", sent...))
	header := c.entries(params, lib.Header)
	c.Set(c.State, req, requestHeader, header)
	key := c.own(params, lib.Key)
	if key.IsZero() && c.Peek(c.State, header).IsZero() {
		key = c.randomValue()
	} else if key.Kind == engine.Pointer {
		key = c.Peek(c.State, key)
	}
	c.SetEntry(c.State, c.Site, header, engine.Text("Idempotency-Key"), key)

	out := c.as("", roundTrip).wire(c.Fresh(c.Site, engine.Hidden), req, true)
	for _, st := range out {
		st.Result = c.on(st).decoded(does, engine.Extract(st.Result, 0), engine.Extract(st.Result, 1))
	}
	return out
}

// decoded returns what an SDK makes of a response.
func (c libraryCall) decoded(does lib.Write, resp, err *value) *value {
	if resp.IsZero() {
		return engine.TupleOf(engine.Zero, err)
	}
	content := c.Get(c.State, resp, responseType+".Body").Part("decoded")
	content.Taint &^= stream
	code := c.Get(c.State, resp, responseStatus)
	if code.Most() < http.StatusBadRequest || code.Kind != engine.Constant {
		return engine.TupleOf(content.NotZero(), err)
	}
	typ := c.qualify(does.Error)
	return engine.TupleOf(engine.Zero, c.Alloc(c.State, c.Site, "error", engine.RecordOf(content, engine.Field{Name: typ + "." + does.Status, Value: code})).Boxed("*"+typ))
}

// rawResponse returns the *http.Response that the first argument is or holds.
func (c libraryCall) rawResponse() *value {
	if name := c.row.Fields[lib.Response]; name != "" {
		receiver := c.Name[:strings.LastIndexByte(c.Name, '.')]
		return c.Get(c.State, c.Args[0], receiver+"."+name)
	}
	return c.Args[0]
}

func (c libraryCall) replyField(name string) *value {
	return c.rawResponse().Each(func(resp *value) *value {
		if resp.IsZero() {
			return engine.Zero
		}
		return c.Get(c.State, resp, responseType+"."+name)
	})
}

func (c libraryCall) replyContent() *value {
	content := c.replyField("Body").Part(c.Name)
	content.Taint &^= stream
	return content
}

func (c libraryCall) judge(does lib.Judge) *value {
	if does.Errors && !c.Args[1].IsZero() {
		return engine.Condition(c.Args[1].IsSet(), c.Name, c.Args[1])
	}
	if t := c.stage(); does.Refusals && t.watches() && c.Args[1].Has(engine.Reply) {
		t.examined(c.Args[1], false)
		return engine.Boolean(t.Outcome == Refused)
	}
	code := c.Args[0]
	if len(c.Sig.Args) == 0 || c.Sig.Args[0].Kind != ir.Int {
		code = c.replyField("StatusCode")
	}
	for _, s := range does.Statuses {
		c.stage().pivot(code, engine.Number(float64(s.From)))
		c.stage().pivot(code, engine.Number(float64(s.To)))
	}
	return engine.Condition(code.Agreed(func(code *value) engine.Answer {
		if code.Kind != engine.Constant {
			return engine.Maybe
		}
		return engine.AnswerOf(slices.ContainsFunc(does.Statuses, func(s lib.Span) bool { return s.From <= int(code.Num) && int(code.Num) <= s.To }))
	}), c.Name, code)
}
