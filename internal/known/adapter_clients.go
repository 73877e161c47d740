package known

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func reqAdapter() adapter {
	const verbs = "{Get,Head,Options,Post,Put,Patch,Delete}"
	return adapter{
		calls: libraryFuncs{
			"R NewRequest":    computes(func(c libraryCall) *value { return newReqRequest(c, defaultReqClient(c)) }),
			"Client." + verbs: computes(func(c libraryCall) *value { return newReqRequestFor(c, c.arg(0), c.items(c.arg(1))) }),
			verbs:             {sendByDefaultReqClient, retriesRequest},
			"Request.Do":      {doReqRequest, retriesRequest},
		},
		prepare: outliveDeadline,
	}
}

// defaultReqClient stands for the client of the package's own functions, with the settings that it starts with.
func defaultReqClient(c libraryCall) *value {
	return c.as("client", c.Sig).compute(c.row.Call("C"))
}

func newReqRequest(c libraryCall, client *value) *value {
	request := c.newObject("Request", lib.Knobs{lib.Header: lib.Empty{}, lib.Query: lib.Empty{}, lib.Form: lib.Empty{}})
	c.set(request, lib.Parent, client)
	return request
}

// newReqRequestFor makes the request of client.Post(url), which Do then sends. The URL may be left out.
func newReqRequestFor(c libraryCall, client *value, urls []*value) *value {
	request := newReqRequest(c, client)
	c.set(request, lib.Method, engine.Text(strings.ToUpper(ir.Last(c.Name))))
	if len(urls) > 0 {
		c.set(request, lib.URL, urls[0])
	}
	return request
}

// sendReceiver sends the request that is the receiver of the call, as its knobs stand.
var sendReceiver = lib.Knobs{lib.Parent: lib.Arg(0)}

// sendByDefaultReqClient is req.Post(url) and its like.
func sendByDefaultReqClient(c libraryCall) []*state {
	request := newReqRequestFor(c.as("request", c.Sig), defaultReqClient(c), c.Args)
	d := libraryCall{call{c.To(c.Name, []*value{request}), c.World}, c.row}
	return d.send(lib.Send{Reply: "Response", Set: sendReceiver})
}

// doReqRequest is request.Do(ctx), whose context may be left out. The error is in a field of its one result.
func doReqRequest(c libraryCall) []*state {
	if contexts := c.items(c.arg(1)); len(contexts) > 0 {
		c.set(c.arg(0), lib.Context, contexts[0])
	}
	out := c.send(lib.Send{Reply: "Response", Set: sendReceiver})
	for _, st := range out {
		c := c.as("ended", c.Sig).on(st)
		reply, err := engine.Extract(st.Result, 0), engine.Extract(st.Result, 1)
		if reply.IsZero() {
			reply = c.newObject("Response", nil) // the context has ended the retry
			c.set(reply, lib.Failure, err)
		}
		st.Result = reply
	}
	return out
}

// outliveDeadline keeps a deadline from ending a retry that has no limit. req stops
// on context.Canceled alone, so after the deadline its attempts fail at once, for ever.
func outliveDeadline(c libraryCall, policy *value) {
	bounds := c.Bounds(c.knob(policy, lib.Context))
	mayBeCancelled := bounds.Callers || bounds.Hidden || bounds.Signalled
	if mayBeCancelled || len(bounds.Deadlines) == 0 || c.knob(policy, lib.Limit).Num >= 0 {
		return
	}
	c.override(policy, lib.Context, engine.Zero)
	c.set(policy, lib.AttemptLimit, c.Fresh(c.Site, engine.Hidden).NotZero().AtMost(bounds.Deadlines[0].After))
}

func gorequestAdapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"SuperAgent.Retry":              computes(retryOnStatuses),
			"SuperAgent.End{,Bytes,Struct}": {endGorequest, retriesRequest},
			"hasStatus":                     {run: hasStatus},
		},
		setters: "SuperAgent.Retry",
	}
}

// retryOnStatuses is agent.Retry(count, wait, statuses...). An error of the network is never retried.
func retryOnStatuses(c libraryCall) *value {
	agent := c.arg(0)
	c.setAll(agent, lib.Knobs{lib.Repeat: lib.OnFailure, lib.Limit: lib.Arg(1), lib.Free: lib.Const(1), lib.Wait: lib.Arg(2)})
	c.set(agent, lib.RetryIf, engine.FunctionNamed(c.qualify("hasStatus"), c.arg(3)))
	return agent
}

// hasStatus reports whether a response, which may be nil, has one of a list of statuses.
func hasStatus(c libraryCall) []*state {
	statuses, resp := c.arg(0), c.arg(1)
	if resp.IsZero() {
		return c.Returns(engine.Zero)
	}
	return c.Apply(engine.FunctionNamed("slices.Contains"), []*value{statuses, c.Get(c.State, resp, responseStatus)})
}

// endGorequest sends the request, and returns the response, its body and a list of errors.
func endGorequest(c libraryCall) []*state {
	out := c.send(lib.Send{Set: sendReceiver})
	for _, st := range out {
		c := c.on(st)
		resp, errs := engine.Extract(st.Result, 0), engine.Extract(st.Result, 1)
		if errs.IsSet() == engine.Yes {
			errs = c.NewList(st, c.Site.As("errors"), []*value{errs})
		}
		body := c.readAndClose(resp)
		if ir.Last(c.Name) == "EndStruct" && !resp.IsZero() {
			c.fill(c.arg(1), body)
		}
		st.Result = engine.TupleOf(resp, body, errs)
	}
	return out
}

// readAndClose returns the content of a response, which may be nil, and leaves it with a body that holds no connection.
func (c call) readAndClose(resp *value) *value {
	if resp.IsZero() {
		return engine.Zero
	}
	body := c.Get(c.State, resp, responseType+".Body").Without(stream)
	c.Set(c.State, resp, responseType+".Body", body)
	return body.Part("read")
}

// requestsAdapter has the library's own copy of cmp.Or, by which it falls back on http.DefaultClient.
func requestsAdapter() adapter {
	return adapter{calls: libraryFuncs{"internal/minitrue.Or": {run: func(c libraryCall) []*state {
		return c.Apply(engine.FunctionNamed("cmp.Or"), c.Args)
	}}}}
}

func oauth2Adapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"NewClient google.DefaultClient":                                  computes(func(c libraryCall) *value { return authorize(c, c.arg(0)) }),
			"Config.Client clientcredentials.Config.Client jwt.Config.Client": computes(func(c libraryCall) *value { return authorize(c, c.arg(1)) }),
		},
		// A token is fetched by the client in the context, or else by one with no timeout.
		prepare: func(c libraryCall, policy *value) {
			if i := slices.IndexFunc(c.Sig.Args, isContext); i >= 0 {
				c.set(policy, lib.Client, cmp.Or(heldClient(c.arg(i)), c.valueOf(lib.Client, lib.Empty{})))
			}
		},
	}
}

// authorize returns an *http.Client that adds a token to each request.
// It has the timeout and the transport of the client that a context holds, if that holds one.
func authorize(c libraryCall, ctx *value) *value {
	transport := c.newObject("Transport", nil)
	client := c.clientThrough(transport)
	if held := heldClient(ctx); held != nil {
		c.set(transport, lib.Base, c.Get(c.State, held, clientType+".Transport"))
		c.Set(c.State, client, clientType+".Timeout", c.Get(c.State, held, clientType+".Timeout"))
	}
	return client
}

// heldClient returns the *http.Client that a context may hold as a value, or nil if it holds none.
func heldClient(ctx *value) *value {
	return ctx.Each(func(ctx *value) *value {
		switch {
		case ctx.IsZero():
			return nil
		case ctx.Type != contextType:
			return ctx.Part("client") // the context was made out of sight
		case ctx.Str == valued && ctx.Parts[1].Type == "*"+clientType:
			return ctx.Parts[1]
		}
		return heldClient(ctx.Base)
	})
}

// otelhttpAdapter has the package's own client, which has no timeout, and the functions that send through it.
func otelhttpAdapter() adapter {
	sends := func(method lib.Text, body lib.Value) libraryFunc {
		knobs := lib.Knobs{lib.Client: lib.Empty{}, lib.Context: lib.Arg(0), lib.Method: method, lib.URL: lib.Arg(1), lib.Body: body}
		return libraryFunc{effects: engine.Sends, run: func(c libraryCall) []*state {
			policy := c.newObject("call", knobs)
			return c.deliver(policy, c.build(policy, c.knob(policy, lib.Context)), "")
		}}
	}
	return adapter{
		calls: libraryFuncs{
			"Get":           sends(http.MethodGet, nil),
			"Head":          sends(http.MethodHead, nil),
			"Post PostForm": sends(http.MethodPost, lib.Arg(-1)),
		},
		variable: func(w *World, name string) *value {
			if ir.Last(name) != "DefaultClient" {
				return nil
			}
			return w.m.Permanent(name)
		},
	}
}
