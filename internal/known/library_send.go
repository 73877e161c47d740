package known

import (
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
		out := c.govern(obj, engine.Zero, func(st *state, ctx *value) (out []*state) {
			for _, st := range c.on(st).hooks(obj, lib.Before, client, request) {
				req := c.on(st).build(obj, ctx)
				for _, st := range c.on(st).hooks(obj, lib.Ready, client, req) {
					out = append(out, c.on(st).deliver(obj, req, does.Reply)...)
				}
			}
			return out
		}, false)
		return c.afterwards(out, c.list(obj, lib.After), client)
	})
}

// afterwards shows each reply to some hooks, until one of them makes an error of it.
func (c libraryCall) afterwards(states []*state, hooks []*value, client *value) (out []*state) {
	for i, hook := range hooks {
		var next []*state
		for _, st := range states {
			reply := engine.Extract(st.Result, 0)
			failed, replied := c.split([]*state{st}, isError(engine.Extract(st.Result, 1)))
			out = append(out, failed...)
			for _, st := range replied {
				for _, st := range c.as("after"+strconv.Itoa(i), hookSignature).on(st).Apply(hook, []*value{client, reply}) {
					st.Result = engine.TupleOf(reply, st.Result)
					next = append(next, st)
				}
			}
		}
		states = next
	}
	return append(out, states...)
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
	body, rewinds := c.knob(obj, lib.Body), lib.Rewinds
	if upload := c.knob(obj, lib.Upload); !upload.IsZero() {
		body, rewinds = upload, lib.RewindsUpload
	}
	if !strings.HasPrefix(body.Type, "*") || !c.standard(body.Type) || !c.knob(obj, rewinds).IsZero() {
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

// exchangeBy sends the one request that a row describes.
func (c libraryCall) exchangeBy(does lib.Exchange) []*state {
	obj := c.newObject("call", does.Set)
	out := c.as("", roundTrip).do(c.knob(obj, lib.Client), c.build(obj, c.knob(obj, lib.Context)))
	for _, st := range out {
		c := c.on(st)
		resp, err := engine.Extract(st.Result, 0), engine.Extract(st.Result, 1)
		if c.row.Service != nil && err.Kind == engine.Thing && err.Has(engine.Reply) {
			err = c.failure(c.stage().Outcome, err)
		}
		switch {
		case does.Into != nil:
			c.Set(st, c.valueOf("", does.Into), c.qualify("Response")+"."+c.row.Fields[lib.Response], resp)
			st.Result = err
		case IsResponse(c.Sig.Results[0]):
			st.Result = engine.TupleOf(resp, err)
		case resp.IsZero():
			st.Result = engine.TupleOf(engine.Zero, engine.Zero, err)
		default:
			st.Result = engine.TupleOf(c.Get(st, resp, responseStatus), c.Get(st, resp, responseType+".Body").Part("read").Without(stream), err)
		}
	}
	return out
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
