package known

import (
	"cmp"
	"go/token"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
	"github.com/retrylint/retrylint/internal/known/words"
)

const (
	requestType    = "net/http.Request"
	requestMethod  = requestType + ".Method"
	requestURL     = requestType + ".URL"
	requestHeader  = requestType + ".Header"
	requestBody    = requestType + ".Body"
	requestGetBody = requestType + ".GetBody"
	requestContext = requestType + ".ctx"

	getBody = requestType + ".getBody"
)

// A Request is what an operation sends. Of one on no known transport, only Key, Target, Moved, Epoch, Local and Bounds are known.
type Request struct {
	Made     *engine.Site // where the http.Request was made, if that is in sight
	Methods  []string     // each that it is known to have on some path
	URL      string       // with words.Hole for what is not known
	Target   uint64       // the same for requests with the same URL and body, keys aside
	Moved    *engine.Move // the latest step to another address, body or client
	Epoch    int          // in which it was sent
	Headers  uint64       // the same for requests with the same headers
	Local    bool         // it stays on this machine
	Harmless bool         // its path is one to which a POST changes nothing, or the user has declared it safe to repeat
	Probe    bool         // it asks whether a server is up
	Varies   bool         // its body, or else the path of its URL, depends on data

	Throttles string // the label of a permanent outcome with which its server also asks for less

	Key         *Key
	Conditional bool
	Unsure      bool // code out of sight may add headers

	Body  *engine.Site // where the body's reader was made, if that is in sight
	Spent bool         // an earlier request has used up the body

	InMemory bool // the body is a bytes.Buffer, a bytes.Reader or a strings.Reader
	Rewinds  bool // the request has the GetBody that http.NewRequest makes for those

	Bounds
	Send          *engine.Site // the outermost call of a client that the request passes through
	Client        *engine.Site // where that client was made, if that is in sight
	DefaultClient bool
	CallersClient bool // the client comes from a caller out of sight
	CallersLimit  bool // so does its Timeout, which may be zero, or its transport
	Guarded       bool // something out of sight, or a racing timer, may bound the call
}

// Writes reports whether the request is known to be a POST, a PATCH or another write that is not idempotent, on some path.
func (r *Request) Writes() bool {
	return slices.ContainsFunc(r.Methods, isWriteMethod)
}

func isWriteMethod(m string) bool {
	return m == http.MethodPost || m == http.MethodPatch || m == writeMethod
}

// isLocal reports whether an address or a URL is one of this machine.
func (w *World) isLocal(address string) bool { return w.matches(words.Loopback, address) }

// A Key is the idempotency key of a request.
type Key struct {
	Name     string
	Sure     bool         // it is a key to any server, and no trace id
	ID       uint64       // the same for keys made in the same way from the same data
	Drawn    *engine.Site // the reading of the clock or of a random source that went into it
	Epoch    int          // of that reading
	Set      *engine.Site // where it was put in the request
	Constant bool
	Hidden   bool // code out of sight had a part in it
}

func requestTable() table {
	entry := func(c call) *value {
		c.put(c.Args[0], canonical(c.Args[1]), c.Args[2])
		return engine.Zero
	}
	return table{
		"net/http.NewRequest": plain(func(c call) *value {
			return engine.TupleOf(c.newRequest(engine.Zero, c.Args[0], c.Args[1], c.Args[2]), engine.Zero)
		}),
		"net/http.NewRequestWithContext": plain(func(c call) *value {
			return engine.TupleOf(c.newRequest(c.Args[0], c.Args[1], c.Args[2], c.Args[3]), engine.Zero)
		}),
		requestType + ".WithContext": plain(func(c call) *value { return c.withContext(c.Args[0], c.Args[1]) }),
		requestType + ".Clone": plain(func(c call) *value {
			clone := c.withContext(c.Args[0], c.Args[1])
			c.Set(c.State, clone, requestHeader, c.cloneHeader(c.Get(c.State, clone, requestHeader)))
			return clone
		}),
		requestType + ".Context": plain(func(c call) *value {
			if ctx := c.Get(c.State, c.Args[0], requestContext); !ctx.IsZero() {
				return ctx
			}
			return c.background()
		}),
		requestType + ".SetBasicAuth": plain(func(c call) *value {
			c.SetEntry(c.State, c.Site, c.Get(c.State, c.Args[0], requestHeader), engine.Text("Authorization"), engine.Derive("basic", c.Args[1:]...))
			return engine.Zero
		}),
		getBody: plain(func(c call) *value {
			return engine.TupleOf(c.Alloc(c.State, c.Site, "", c.Args[0]).Boxed("*bytes.Reader"), engine.Zero)
		}),

		headerType + ".Set " + headerType + ".Add": plain(entry),
		headerType + ".Clone":                      plain(func(c call) *value { return c.cloneHeader(c.Args[0]) }),
		headerType + ".Get": plain(func(c call) *value {
			if c.Args[0].Has(engine.Reply) {
				return c.replyHeader(c.Args[1])
			}
			v, _ := c.Lookup(c.Content(c.State, c.Args[0]), canonical(c.Args[1]))
			if v.Kind == engine.Unknown && words.RetryAfter(c.Args[1].Str) {
				return v.Tainted(server)
			}
			return v
		}),

		"net/url.Values.Set net/url.Values.Add mime/multipart.Writer.WriteField": plain(func(c call) *value {
			c.SetEntry(c.State, c.Site, c.Args[0], c.Args[1], c.Args[2])
			return engine.Zero
		}),
		"net/url.Parse net/url.ParseRequestURI": plain(func(c call) *value { return engine.TupleOf(c.newURL(c.Args[0]), engine.Zero) }),
		"net/url.URL.String":                    plain(func(c call) *value { return c.urlText(c.Args[0]) }),
		"net/url.URL.Query":                     plain(func(c call) *value { return c.Alloc(c.State, c.Site, "", engine.Zero) }),
		"net/url.URL.JoinPath": plain(func(c call) *value {
			return c.newURL(c.joinPath(c.urlText(c.Args[0]), c.Args[1]))
		}),
		"net/url.URL.Parse": plain(func(c call) *value {
			return engine.TupleOf(c.newURL(c.Concat(c.Site, c.urlText(c.Args[0]), c.Args[1])), engine.Zero)
		}),
		"net/url.URL.ResolveReference": plain(func(c call) *value {
			return c.newURL(c.Concat(c.Site, c.urlText(c.Args[0]), c.urlText(c.Args[1])))
		}),
	}
}

// userAgent is the header that a client varies in order to ask for the same thing again.
const userAgent = "User-Agent"

// put sets a header or a parameter. A user agent that is one of a list is left out, since it is no part of what is asked for.
func (c call) put(in, name, v *value) {
	if !strings.EqualFold(name.Str, userAgent) || !v.Has(engine.Picked) {
		c.SetEntry(c.State, c.Site, in, name, v)
	}
}

func canonical(name *value) *value {
	if name.Kind == engine.Constant {
		return engine.Text(http.CanonicalHeaderKey(name.Str))
	}
	return name
}

func inMemory(body *value) bool {
	return body.Type == "*bytes.Reader" || body.Type == "*bytes.Buffer" || body.Type == "*strings.Reader"
}

func (c call) newRequest(ctx, method, url, body *value) *value {
	rewind := engine.Zero
	switch {
	case inMemory(body):
		rewind = engine.FunctionNamed(getBody, c.Peek(c.State, body))
	case body.Kind != engine.Constant && body.Type == "":
		rewind = engine.Derive(getBody, body)
	}
	return c.Alloc(c.State, c.Site, "request", engine.RecordOf(nil,
		engine.Field{Name: requestContext, Value: ctx}, engine.Field{Name: requestMethod, Value: method}, engine.Field{Name: requestURL, Value: c.newURL(url)},
		engine.Field{Name: requestHeader, Value: c.Alloc(c.State, c.Site, "header", engine.Zero)}, engine.Field{Name: requestBody, Value: body}, engine.Field{Name: requestGetBody, Value: rewind},
		engine.Field{Name: requestType + ".ContentLength", Value: engine.Derive("length", body)}))
}

// withContext copies a request. The copy counts as made where the original was.
func (c call) withContext(req, ctx *value) *value {
	copied := c.Alloc(c.State, c.Site, "copy", c.Peek(c.State, req).With(requestContext, ctx))
	copied.Site = req.Site
	return copied
}

// unaltered takes a request that code out of sight may have replaced for the same one, with any context and headers.
func (c call) unaltered(req *value) *value {
	if req.Kind != engine.Choice || len(req.Parts) != 2 || req.Parts[0].Kind != engine.Pointer || !req.Parts[1].Has(engine.Altered) {
		return req
	}
	d := c.as("unaltered", c.Sig)
	req = d.withContext(req.Parts[0], engine.NewUnknown(d.Site.ID(), engine.Hidden))
	c.Obscure(c.State, c.Get(c.State, req, requestHeader), engine.Hidden)
	return req
}

func (c call) cloneHeader(header *value) *value {
	if header.Has(engine.Reply) {
		return header
	}
	return c.Alloc(c.State, c.Site, "header", c.Content(c.State, header))
}

// newURL makes a URL whose fields are unknown, but whose text is kept.
func (c call) newURL(s *value) *value {
	parsed := c.Digest(c.State, "url", s)
	parsed.Str = s.Text()
	return c.Alloc(c.State, c.Site, "url", parsed)
}

func (c call) urlText(url *value) *value {
	content := c.Peek(c.State, url)
	s := c.Digest(c.State, "url", content)
	s.Str, s.NonZero = engine.BaseOf(content).Text(), true
	// A random name, or a place that a failed reply points to, is another one each time. A nonce in the query is not.
	renamed := s.Has(engine.Random) && !strings.Contains(s.Str, "?") && content.Own("net/url.URL.RawQuery") == nil && s.Drawn != nil
	if renamed {
		s.ID, s.Moved = engine.Hash(s.ID, uint64(s.Drawn.Epoch)), &engine.Move{Mark: *s.Drawn, How: engine.Taken, Carried: true}
	} else if s.Has(engine.Reply) && c.stage().fails() {
		s.ID = engine.Hash(s.ID, uint64(c.Epoch))
	}
	if path := content.Own("net/url.URL.Path"); path != nil {
		s.Str = engine.Pattern(words.Hole + path.Text())
	}
	return s
}

// describe returns what is known of an http.Request.
func (c call) describe(req *value) *Request {
	url, body := c.urlText(c.Get(c.State, req, requestURL)), c.Get(c.State, req, requestBody)
	payload := c.Digest(c.State, "body", body)
	r := &Request{
		Made: req.Site, URL: url.Str, Local: c.matches(words.Loopback, url.Str),
		Varies: payload.Has(engine.Given|engine.Hidden) || body.IsZero() && strings.Contains(strings.TrimPrefix(url.Str, words.Hole), words.Hole),
		Body:   body.Site, Spent: c.spent(body),
		Bounds: c.Bounds(c.Get(c.State, req, requestContext)), Send: c.Site,
	}
	target := engine.Derive("target", url, payload)
	r.InMemory, r.Rewinds = inMemory(body), c.Get(c.State, req, requestGetBody).Str == getBody
	if r.client != nil {
		client := r.client.Parts[0]
		r.Send, r.Client, r.DefaultClient = c.outsideLibraries(r.client.Site), c.outsideLibraries(client.Site), client.Object == c.Variable(defaultClient).Object
		timeout := c.Get(c.State, client, clientType+".Timeout")
		r.CallersLimit = client.Kind == engine.Pointer && timeout.Has(engine.Given) && !timeout.Has(engine.Hidden) && timeout.IsSet() == engine.Maybe
		if client.Has(engine.Picked) && !c.borrowed(client, ir.Type{Kind: ir.Pointer, Name: clientType}) {
			target = engine.Derive("through", target, client)
		}
	}
	methods := c.Get(c.State, req, requestMethod).Alts()
	open := slices.ContainsFunc(methods, func(method *value) bool { return method.Kind != engine.Constant })
	for _, method := range methods {
		// Beside a method that is unknown, GET is only what stands until that is set.
		if name := strings.ToUpper(cmp.Or(method.Str, http.MethodGet)); method.Kind == engine.Constant && (!open || name != http.MethodGet) {
			r.Methods = append(r.Methods, name)
		}
		if method.Has(engine.Picked) {
			target = engine.Derive("by", target, method)
		}
	}
	for _, k := range []*engine.Key{payload.Key, url.Key} {
		if k != nil {
			r.Key = describeKey(k, c.keys.Field(k.Name))
		}
	}
	c.describeHeaders(r, target, c.Content(c.State, c.Get(c.State, req, requestHeader)))
	r.Target, r.Moved = target.ID, target.Moved
	if r.Made != nil && !r.Made.Own() && c.matches(words.Tunnel, r.Made.Func.Name) {
		r.Methods = nil
	}
	r.Harmless, r.Probe = c.harmless(r) || r.Writes() && (c.isRead(body) || c.isGrant(r)), !r.Writes() && c.guesses(guess.Probe, r.URL)
	return r
}

// describeHeaders also adds those that say what is asked for to a target that is still being made.
func (c call) describeHeaders(r *Request, target, header *value) {
	r.Unsure = !engine.Closed(header)
	all := c.Digest(c.State, "headers", header)
	if r.Headers = all.ID; all.Drawn != nil {
		r.Headers = engine.Hash(all.ID, uint64(all.Drawn.Epoch))
	}
	for ; header != nil; header = header.Base {
		for _, f := range slices.Backward(header.Fields) {
			name := strings.TrimPrefix(f.Name, engine.TextKey)
			if f.Value.Has(engine.Picked) && name != userAgent && c.keys.Header(name) == words.NoKey {
				entry := c.Digest(c.State, name, f.Value)
				target.ID += entry.ID
				target.Inherit(entry)
			}
			text := c.headerText(f.Value)
			r.Conditional = r.Conditional || words.Precondition(name, text)
			if !f.Value.IsZero() && c.keys.InHeader(name, text) && (r.Key == nil || !r.Key.Sure) {
				r.Key = describeKey(&engine.Key{Name: name, Value: c.KeyValue(c.State, f.Value), Set: f.Value.Placed}, words.IsKey)
			}
		}
	}
}

// headerText returns the value of a header as text with holes. It may be a string, bytes, or a list of one string.
func (c call) headerText(v *value) string {
	if list, _ := c.Elements(c.State, v); len(list) == 1 {
		return list[0].Text()
	}
	return v.Text()
}

func describeKey(k *engine.Key, sort words.Key) *Key {
	d := &Key{
		Name: k.Name, Sure: sort == words.IsKey, ID: k.Value.ID, Set: k.Set,
		Constant: k.Value.Kind == engine.Constant && !k.Value.IsZero(), Hidden: k.Value.Has(engine.Hidden | engine.Reply | engine.Volatile),
	}
	if drawn := k.Value.Drawn; drawn != nil && drawn.Site != nil {
		d.Drawn, d.Epoch = drawn.Site, drawn.Epoch
	}
	return d
}

func spentFact(body *value) uint64 { return engine.HashText(body.ID, "spent") }

// spent reports whether a body has been read, and the path has not found it to be nil.
func (c call) spent(body *value) bool {
	return c.State.Fact(spentFact(body)) != nil && c.State.Decided(engine.Compare(token.EQL, ir.Interface, body, engine.Zero)) != engine.Yes
}

// spend notes that a body has been read, if it is a reader that cannot be read twice.
func (c call) spend(body *value) {
	once := body.Agreed(func(body *value) engine.Answer {
		reader := body.Kind == engine.Pointer && c.standard(body.Type) && !c.Peek(c.State, body).IsZero()
		callers := body.Kind == engine.Unknown && slices.ContainsFunc(c.Frame.First().Args, func(arg *value) bool { return arg.ID == body.ID })
		return engine.AnswerOf(reader || callers && (body.Type == "" || body.Type == "*os.File"))
	})
	if once == engine.Yes {
		c.State.Note(spentFact(body), engine.True)
	}
}

// refill notes that a reader was handed to code that may rewind it or write to it.
func (c call) refill(body *value) {
	if fact := spentFact(body); c.State.Fact(fact) != nil {
		c.State.Note(fact, nil)
	}
}

// harmless reports whether a request may be repeated though its method says that it writes.
func (c call) harmless(r *Request) bool {
	return r.Writes() && (c.matches(words.ReadPath, r.URL) && !c.matches(words.HoldPath, r.URL) && !c.mutates(r) || c.declaredSafe(r.URL))
}

// mutates reports whether the functions that make and send a request spell out a GraphQL mutation, and no query.
func (c call) mutates(r *Request) bool {
	spelt := func(operation *regexp.Regexp) bool {
		has := func(s *engine.Site) bool {
			return slices.ContainsFunc(s.Func.Consts, func(k ir.Const) bool { return operation.MatchString(k.Str) })
		}
		return c.Site.Innermost(has) != nil || r.Made.Innermost(has) != nil
	}
	return spelt(words.Mutation) && !spelt(words.Query)
}

// declaredSafe reports whether the settings call a request idempotent, by its path or by a function that it is sent from.
func (c call) declaredSafe(url string) bool {
	return slices.ContainsFunc(c.settings.Idempotent, func(entry string) bool {
		return Declares(entry, url, c.Site) || ir.Goes(c.Name, entry)
	})
}

// IsData reports whether a field holds what is sent, and no setting: it is an entry of a map, or a part of a request.
func IsData(field string) bool {
	return strings.HasPrefix(field, engine.TextKey) || strings.HasPrefix(field, engine.UnknownKey) || strings.HasPrefix(field, requestType)
}
