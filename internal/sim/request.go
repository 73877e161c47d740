package sim

import (
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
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

// A Request is what an operation sends. Of one that is not HTTP, only Target, Local and Bounds are known.
type Request struct {
	Made    *Site    // where the http.Request was made, if that is in sight
	Methods []string // each that it is known to have on some path
	URL     string   // with words.Hole for what is not known
	Target  uint64   // the same for requests with the same URL and body, keys aside
	Headers uint64   // the same for requests with the same headers
	Local   bool     // it stays on this machine
	Varies  bool     // its body, or else the path of its URL, depends on data

	Key         *Key
	Conditional bool
	Unsure      bool // code out of sight may add headers

	Body  *Site // where the body's reader was made, if that is in sight
	Spent bool  // an earlier request has used up the body

	InMemory bool // the body is a bytes.Buffer, a bytes.Reader or a strings.Reader
	Rewinds  bool // the request has the GetBody that http.NewRequest makes for those

	Bounds
	Send          *Site // the outermost call of a client that the request passes through
	Client        *Site // where that client was made, if that is in sight
	DefaultClient bool
	CallersClient bool // the client comes from a caller out of sight
	CallersLimit  bool // so does its Timeout, which may be zero
	Guarded       bool // something out of sight, or a racing timer, may bound the call
}

// Writes reports whether the request is known to be a POST or a PATCH on some path.
func (r *Request) Writes() bool {
	return slices.Contains(r.Methods, http.MethodPost) || slices.Contains(r.Methods, http.MethodPatch)
}

// A Key is the idempotency key of a request.
type Key struct {
	Name     string
	Sure     bool   // it is a key to any server, and no trace id
	ID       uint64 // the same for keys made in the same way from the same data
	Drawn    *Site  // the reading of the clock or of a random source that went into it
	Epoch    int    // of that reading
	Set      *Site  // where it was put in the request
	Constant bool
	Hidden   bool // code out of sight had a part in it
}

func requestTable() table {
	entry := func(c *call) *value {
		c.setEntry(c.st, c.site, c.args[0], canonical(c.args[1]), c.args[2])
		return zero
	}
	return table{
		"net/http.NewRequest": plain(func(c *call) *value {
			return tupleOf(c.newRequest(zero, c.args[0], c.args[1], c.args[2]), zero)
		}),
		"net/http.NewRequestWithContext": plain(func(c *call) *value {
			return tupleOf(c.newRequest(c.args[0], c.args[1], c.args[2], c.args[3]), zero)
		}),
		requestType + ".WithContext": plain(func(c *call) *value { return c.withContext(c.args[0], c.args[1]) }),
		requestType + ".Clone": plain(func(c *call) *value {
			clone := c.withContext(c.args[0], c.args[1])
			c.set(c.st, clone, requestHeader, c.cloneHeader(c.get(c.st, clone, requestHeader)))
			return clone
		}),
		requestType + ".Context": plain(func(c *call) *value {
			if ctx := c.get(c.st, c.args[0], requestContext); !ctx.isZero() {
				return ctx
			}
			return c.background()
		}),
		requestType + ".SetBasicAuth": plain(func(c *call) *value {
			c.setEntry(c.st, c.site, c.get(c.st, c.args[0], requestHeader), text("Authorization"), derive("basic", c.args[1:]...))
			return zero
		}),
		getBody: plain(func(c *call) *value {
			return tupleOf(c.alloc(c.st, c.site, "", c.args[0]).boxed("*bytes.Reader"), zero)
		}),

		headerType + ".Set " + headerType + ".Add": plain(entry),
		headerType + ".Clone":                      plain(func(c *call) *value { return c.cloneHeader(c.args[0]) }),
		headerType + ".Get": plain(func(c *call) *value {
			if c.args[0].has(reply) {
				return c.replyHeader(c.args[1])
			}
			v, _ := c.lookup(c.content(c.st, c.args[0]), canonical(c.args[1]))
			if v.kind == unknown && words.Pacing.MatchString(c.args[1].str) {
				return v.tainted(server)
			}
			return v
		}),

		"net/url.Values.Set net/url.Values.Add mime/multipart.Writer.WriteField": plain(func(c *call) *value {
			c.setEntry(c.st, c.site, c.args[0], c.args[1], c.args[2])
			return zero
		}),
		"net/url.Parse net/url.ParseRequestURI": plain(func(c *call) *value { return tupleOf(c.newURL(c.args[0]), zero) }),
		"net/url.URL.String":                    plain(func(c *call) *value { return c.urlText(c.args[0]) }),
		"net/url.URL.Query":                     plain(func(c *call) *value { return c.alloc(c.st, c.site, "", zero) }),
		"net/url.URL.JoinPath": plain(func(c *call) *value {
			return c.newURL(c.joinPath(c.urlText(c.args[0]), c.args[1]))
		}),
		"net/url.URL.Parse": plain(func(c *call) *value {
			return tupleOf(c.newURL(c.concat(c.site, c.urlText(c.args[0]), c.args[1])), zero)
		}),
		"net/url.URL.ResolveReference": plain(func(c *call) *value {
			return c.newURL(c.concat(c.site, c.urlText(c.args[0]), c.urlText(c.args[1])))
		}),
	}
}

func canonical(name *value) *value {
	if name.kind == constant {
		return text(http.CanonicalHeaderKey(name.str))
	}
	return name
}

func inMemory(body *value) bool {
	return body.typ == "*bytes.Reader" || body.typ == "*bytes.Buffer" || body.typ == "*strings.Reader"
}

func (c *call) newRequest(ctx, method, url, body *value) *value {
	rewind := zero
	switch {
	case inMemory(body):
		rewind = functionNamed(getBody, c.peek(c.st, body))
	case body.kind != constant && body.typ == "":
		rewind = derive(getBody, body)
	}
	return c.alloc(c.st, c.site, "request", recordOf(nil,
		field{requestContext, ctx}, field{requestMethod, method}, field{requestURL, c.newURL(url)},
		field{requestHeader, c.alloc(c.st, c.site, "header", zero)}, field{requestBody, body}, field{requestGetBody, rewind},
		field{requestType + ".ContentLength", derive("length", body)}))
}

// withContext copies a request. The copy counts as made where the original was.
func (c *call) withContext(req, ctx *value) *value {
	copied := c.alloc(c.st, c.site, "copy", c.peek(c.st, req).with(requestContext, ctx))
	copied.site = req.site
	return copied
}

// unaltered takes a request that code out of sight may have replaced for the same one, with any context and headers.
func (c *call) unaltered(req *value) *value {
	if req.kind != choice || len(req.parts) != 2 || req.parts[0].kind != pointer || !req.parts[1].has(altered) {
		return req
	}
	d := c.as("unaltered", c.sig)
	req = d.withContext(req.parts[0], newUnknown(d.site.id, hidden))
	c.obscure(c.st, c.get(c.st, req, requestHeader), hidden)
	return req
}

func (c *call) cloneHeader(header *value) *value {
	if header.has(reply) {
		return header
	}
	return c.alloc(c.st, c.site, "header", c.content(c.st, header))
}

// newURL makes a URL whose fields are unknown, but whose text is kept.
func (c *call) newURL(s *value) *value {
	parsed := c.digest(c.st, "url", s)
	parsed.str = s.text()
	return c.alloc(c.st, c.site, "url", parsed)
}

func (c *call) urlText(url *value) *value {
	content := c.peek(c.st, url)
	s := c.digest(c.st, "url", content)
	s.str, s.nonzero = baseOf(content).text(), true
	// A random name, or a place that a failed reply points to, is another one each time. A nonce in the query is not.
	renamed := s.has(random) && !strings.Contains(s.str, "?") && content.own("net/url.URL.RawQuery") == nil && s.drawn != nil
	if renamed {
		s.id = hash(s.id, uint64(s.drawn.epoch))
	} else if s.has(reply) && c.outcomeFailed() {
		s.id = hash(s.id, uint64(c.epoch))
	}
	if path := content.own("net/url.URL.Path"); path != nil {
		s.str = pattern(words.Hole + path.text())
	}
	return s
}

// describe returns what is known of an http.Request.
func (c *call) describe(req *value) *Request {
	url, body := c.urlText(c.get(c.st, req, requestURL)), c.get(c.st, req, requestBody)
	payload := c.digest(c.st, "body", body)
	r := &Request{
		Made: req.site, URL: url.str, Target: hash(url.id, payload.id), Local: words.Loopback.MatchString(url.str),
		Varies: payload.has(given|hidden) || body.isZero() && strings.Contains(strings.TrimPrefix(url.str, words.Hole), words.Hole),
		Body:   body.site, Spent: c.spent(body),
		Bounds: c.bounds(c.get(c.st, req, requestContext)), Send: c.site,
	}
	r.InMemory, r.Rewinds = inMemory(body), c.get(c.st, req, requestGetBody).str == getBody
	if r.client != nil {
		client := r.client.parts[0]
		r.Send, r.Client, r.DefaultClient = c.outsideLibraries(r.client.site), c.outsideLibraries(client.site), client.obj == c.defaults[defaultClient].obj
		timeout := c.get(c.st, client, clientType+".Timeout")
		r.CallersLimit = client.kind == pointer && timeout.has(given) && !timeout.has(hidden) && timeout.isSet() == maybe
		if client.has(picked) {
			r.Target = hash(r.Target, client.id)
		}
	}
	for _, method := range c.get(c.st, req, requestMethod).alts() {
		if method.kind == constant {
			r.Methods = append(r.Methods, strings.ToUpper(orGet(method.str)))
		}
		if method.has(picked) {
			r.Target = hash(r.Target, method.id)
		}
	}
	for _, k := range []*key{payload.key, url.key} {
		if k != nil {
			r.Key = describeKey(k, words.FieldKey(k.name))
		}
	}
	c.describeHeaders(r, c.content(c.st, c.get(c.st, req, requestHeader)))
	return r
}

func orGet(method string) string {
	if method == "" {
		return http.MethodGet
	}
	return method
}

func (c *call) describeHeaders(r *Request, header *value) {
	r.Unsure = !closed(header)
	all := c.digest(c.st, "headers", header)
	if r.Headers = all.id; all.drawn != nil {
		r.Headers = hash(all.id, uint64(all.drawn.epoch))
	}
	for ; header != nil; header = header.base {
		for _, f := range slices.Backward(header.fields) {
			name := strings.TrimPrefix(f.name, textKey)
			if f.value.has(picked) && name != "User-Agent" && words.HeaderKey(name) == words.NoKey {
				r.Target += hashText(c.digest(c.st, "", f.value).id, name)
			}
			r.Conditional = r.Conditional || words.Conditional(name)
			if words.HeaderKey(name) == words.IsKey && !f.value.isZero() && (r.Key == nil || !r.Key.Sure) {
				r.Key = describeKey(&key{name, c.keyValue(c.st, f.value), c.keySites[f.value]}, words.IsKey)
			}
		}
	}
}

func describeKey(k *key, sort words.Key) *Key {
	d := &Key{
		Name: k.name, Sure: sort == words.IsKey, ID: k.value.id, Set: k.set,
		Constant: k.value.kind == constant && !k.value.isZero(), Hidden: k.value.has(hidden | reply | volatile),
	}
	if drawn := k.value.drawn; drawn != nil && drawn.site != nil {
		d.Drawn, d.Epoch = drawn.site, drawn.epoch
	}
	return d
}

func spentFact(body *value) uint64 { return hashText(body.id, "spent") }

// spent reports whether a body has been read, and the path has not found it to be nil.
func (c *call) spent(body *value) bool {
	return c.st.facts.get(spentFact(body)) != nil && c.st.decided(compare(token.EQL, ir.Interface, body, zero)) != yes
}

// spend notes that a body has been read, if it is a reader that cannot be read twice.
func (c *call) spend(body *value) {
	reader := body.kind == pointer && c.standard(body.typ) && !c.peek(c.st, body).isZero()
	callers := body.kind == unknown && slices.ContainsFunc(c.fr.first().args, func(arg *value) bool { return arg.id == body.id })
	if reader || callers && (body.typ == "" || body.typ == "*os.File") {
		c.st.facts = c.st.facts.put(spentFact(body), truth)
	}
}

// refill notes that a reader was handed to code that may rewind it or write to it.
func (c *call) refill(body *value) {
	if fact := spentFact(body); c.st.facts.get(fact) != nil {
		c.st.facts = c.st.facts.put(fact, nil)
	}
}
