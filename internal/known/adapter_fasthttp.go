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

// fasthttpAdapter sends the requests of fasthttp. The package's functions take the same arguments as a client's methods.
func fasthttpAdapter() adapter {
	const owners = "{,Client.,HostClient.}"
	return adapter{calls: libraryFuncs{
		owners + "Do{,Redirects,Timeout,Deadline}":   {doFasthttp, engine.Sends | engine.Repeats},
		owners + "{Get,GetTimeout,GetDeadline,Post}": {fetchFasthttp, engine.Sends},
	}}
}

// fasthttpArg returns an argument of a call, not counting a receiver.
func fasthttpArg(c libraryCall, i int) *value {
	if isMethod(c.Name) {
		i++
	}
	return c.arg(i)
}

// doFasthttp is Do(request, response). It returns an error, and leaves the reply in its second argument.
func doFasthttp(c libraryCall) []*state {
	request, response := fasthttpArg(c, 0), fasthttpArg(c, 1)
	policy := newFasthttpPolicy(c, c.fieldAt(request, string(lib.AttemptLimit)))
	c.set(policy, lib.Method, c.field(request, "Header.:method"))
	c.set(policy, lib.URL, cmp.Or(firstSet(c.fieldAt(request, string(lib.URL))), c.field(request, "Header.:path")))
	c.set(policy, lib.Header, c.field(request, "Header"))
	c.set(policy, lib.Body, c.field(request, string(lib.Body)))
	if resendsWrite(c, policy, request) {
		c.setAll(policy, lib.Knobs{lib.Repeat: lib.OnFailure, lib.Limit: lib.Const(5), lib.RetryOn: lib.Text("reset")})
	}

	out := c.govern(policy, engine.Zero, func(st *state, _ *value) []*state { return sendFasthttp(c.on(st), policy) }, false)
	for _, st := range out {
		// The status is read as response.StatusCode(), or as response.Header.StatusCode().
		resp, received := engine.Extract(st.Result, 0), c.row.Fields[lib.Response]
		c.Set(st, response, c.qualify("Response")+"."+received, resp)
		c.Set(st, engine.Within(response, c.qualify("Response")+".Header"), c.qualify("ResponseHeader")+"."+received, resp)
		st.Result = engine.Extract(st.Result, 1)
	}
	return out
}

// resendsWrite reports whether a client's RetryIf has a POST or a PATCH sent again after a broken connection.
func resendsWrite(c libraryCall, policy, request *value) bool {
	if !isMethod(c.Name) || !isWriteMethod(c.knob(policy, lib.Method).Str) {
		return false
	}
	retryIf := c.field(c.arg(0), "RetryIf")
	return retryIf.Kind == engine.Function && c.ask("retry if", retryIf, request).IsSet() == engine.Yes
}

// fetchFasthttp is Get(buffer, url) or Post(buffer, url, form). It returns the status, the body and an error.
func fetchFasthttp(c libraryCall) []*state {
	policy := newFasthttpPolicy(c, nil)
	c.set(policy, lib.URL, fasthttpArg(c, 1))
	if ir.Last(c.Name) == "Post" {
		c.setAll(policy, lib.Knobs{lib.Method: lib.Text(http.MethodPost), lib.Body: lib.Arg(-1)})
	}
	out := sendFasthttp(c, policy)
	for _, st := range out {
		resp, code := engine.Extract(st.Result, 0), engine.Zero
		if !resp.IsZero() {
			code = c.Get(st, resp, responseStatus)
		}
		st.Result = engine.TupleOf(code, c.on(st).readAndClose(resp), engine.Extract(st.Result, 1))
	}
	return out
}

// newFasthttpPolicy returns the knobs of a call, with whichever time limit it has. That of its request may be nil.
func newFasthttpPolicy(c libraryCall, requestLimit *value) *value {
	limits := []*value{requestLimit}
	if strings.HasSuffix(c.Name, "Timeout") || strings.HasSuffix(c.Name, "Deadline") {
		limits = slices.Insert(limits, 0, c.arg(-1))
	}
	if isMethod(c.Name) {
		limits = append(limits, c.fieldAt(c.arg(0), "ReadTimeout"), c.fieldAt(c.arg(0), "Transport"))
	}
	policy := c.newObject("call", lib.Knobs{lib.Client: lib.Empty{}})
	c.set(policy, lib.Timeout, cmp.Or(firstSet(limits...), engine.Zero))
	return policy
}

// sendFasthttp sends a request once. A failure of the network becomes one of fasthttp's errors.
func sendFasthttp(c libraryCall, policy *value) []*state {
	out := c.deliver(policy, c.build(policy, engine.Zero), "")
	for _, st := range out {
		if err := engine.Extract(st.Result, 1); err.Kind == engine.Thing && err.Has(engine.Reply) {
			st.Result = engine.TupleOf(engine.Zero, c.on(st).failure(c.stage().Outcome, err))
		}
	}
	return out
}
