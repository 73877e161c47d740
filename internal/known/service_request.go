package known

import (
	"cmp"
	"iter"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// These stand for the HTTP method, in an operation that is not a request of net/http.
const (
	readMethod  = "read"
	writeMethod = "write"
)

const isKey = words.IsKey

// describeOperation returns an operation of a service with its request, and the context that it runs under.
func (c libraryCall) describeOperation(policy *value, effect lib.Effect) (Op, *value) {
	req, ctx := c.describeCall(Exchange)
	op := Op{Kind: Exchange, Name: c.readersName(), Request: req}
	if effect == lib.Receive {
		op.Transport = inbox
	}
	c.describeRequest(req, policy, effect)
	c.describeSQL(&op, effect)
	if standsAlone(c.row) {
		req.Send = c.Site
	}
	return op, cmp.Or(firstSet(c.knob(policy, lib.Context)), ctx)
}

// describeRequest adds what the knobs say of an operation to what its arguments show.
func (c libraryCall) describeRequest(req *Request, policy *value, effect lib.Effect) {
	c.describeKeys(req, policy)
	switch {
	case effect == lib.Read || effect == lib.Receive:
		req.Methods, req.Key = []string{readMethod}, nil
	case effect == lib.Write:
		req.Methods = []string{writeMethod}
	case req.Key != nil && req.Key.Sure:
		req.Methods = []string{writeMethod} // only a write needs a key
	default:
		req.Unsure = true
	}

	req.Made, req.Client = c.Site, birthplace(c.own(policy, lib.Parent))
	req.Throttles = c.row.Service.Throttles
	req.Probe = c.guesses(guess.Probe, c.Name)
	req.Harmless = c.declaredSafe("")
	req.Varies = c.Digest(c.State, "", c.inputs()...).Has(engine.Given | engine.Hidden)
	req.Local = c.isLocal(c.knob(policy, lib.URL).Text())
	req.Guarded = c.mayBeBounded(policy)
}

// describeKeys finds the idempotency key of an operation, and tells whether code out of sight may have added one.
func (c libraryCall) describeKeys(req *Request, policy *value) {
	name := c.row.Service.Key
	if c.has(policy, lib.Key) {
		req.Key = describeKey(&engine.Key{Name: name, Value: c.KeyValue(c.State, c.knob(policy, lib.Key))}, isKey)
	}
	req.Key = cmp.Or(req.Key, c.keyAmong(c.knob(policy, lib.Extras)))

	auto := c.knob(policy, lib.AutoKey).IsSet()
	hiddenKeyField := name != "" && c.hidesInput()
	req.Unsure = hiddenKeyField || c.has(policy, lib.Extras) || auto == engine.Maybe
	if req.Key == nil && !req.Unsure && auto == engine.Yes {
		req.Key = describeKey(&engine.Key{Name: name, Value: c.randomValue()}, isKey)
	}
	if req.Key != nil {
		req.Key.Set = cmp.Or(req.Key.Set, c.Site)
	}
}

// These are the fields of a header in a list of them, as Kafka's clients declare it.
const (
	entryName  = "Key"
	entryValue = "Value"
)

// keyAmong returns the key in a list of headers, or nil.
func (c libraryCall) keyAmong(headers *value) *Key {
	for _, header := range c.items(headers) {
		name, v := c.member(header, entryName), c.member(header, entryValue)
		if name != nil && v != nil && c.keys.InHeader(name.Text(), c.headerText(v)) {
			return describeKey(&engine.Key{Name: name.Text(), Value: c.KeyValue(c.State, v)}, isKey)
		}
	}
	return nil
}

// leavesKeyEmpty reports whether a message has a field for an idempotency key, and nothing in it.
// Such a field shows that the call is a write, which the name of an RPC does not. The field is "" if there is none.
func (c call) leavesKeyEmpty(message *value, field string) bool {
	if field == "" || c.keys.Field(c.KeyName(field)) != isKey {
		return false
	}
	return c.Get(c.State, message.Boxed(""), field).IsZero()
}

// keyHolder returns the argument that points to a struct with a field for a key, which c.Sig.Key names. It returns nil if there is none.
func (c call) keyHolder() *value {
	for i, t := range c.Sig.Args[:min(len(c.Args), len(c.Sig.Args))] {
		if t.Name+"."+ir.Last(c.Sig.Key) == "*"+c.Sig.Key {
			return c.Args[i]
		}
	}
	return nil
}

// sent yields the arguments that a call sends, with their types: all but the receiver and the context.
func (c call) sent() iter.Seq2[*value, ir.Type] {
	return func(yield func(*value, ir.Type) bool) {
		for i, t := range c.Sig.Args[:min(len(c.Args), len(c.Sig.Args))] {
			if i == 0 && isMethod(c.Name) || t.Kind == ir.Context {
				continue
			}
			if !yield(c.Args[i], t) {
				return
			}
		}
	}
}

// inputs returns the arguments that a call sends.
func (c call) inputs() (inputs []*value) {
	for arg := range c.sent() {
		inputs = append(inputs, arg)
	}
	return inputs
}

// hidesInput reports whether the call is given a struct whose fields are not all in sight.
func (c call) hidesInput() bool {
	for arg, t := range c.sent() {
		switch {
		case t.Kind == ir.Pointer && !engine.Closed(c.Content(c.State, arg)):
			return true
		case t.Kind == ir.Struct && !engine.Closed(arg):
			return true
		}
	}
	return false
}

// readerAmongInputs returns the reader that an SDK's operation uploads, or nil.
// It is an argument, or a field of one: &s3.PutObjectInput{Body: file}.
func (c libraryCall) readerAmongInputs() *value {
	if c.row.Service.Wire != lib.REST {
		return nil
	}
	for arg, t := range c.sent() {
		if isReaderType(t) {
			return arg
		}
		for _, f := range c.pointee(arg).Fields {
			if c.isReader(f.Value) {
				return f.Value
			}
		}
	}
	return nil
}

func isReaderType(t ir.Type) bool { return strings.HasPrefix(t.Name, "io.Read") }

// isReader reports whether a value is a file, a reader of memory, or a parameter that is declared as a reader.
func (c call) isReader(v *value) bool {
	if inMemory(v) || v.Type == "*os.File" {
		return true
	}
	entry := c.Frame.First()
	for i, t := range entry.Params {
		if isReaderType(t) && entry.Args[i].ID == v.ID {
			return true
		}
	}
	return false
}

// mayBeBounded reports whether anything but its context may put a time limit on an operation.
func (c libraryCall) mayBeBounded(policy *value) bool {
	switch {
	case !c.row.Service.Hangs:
		return true // the library has a limit of its own
	case !c.clientInSight(policy):
		return true
	case c.knob(policy, lib.AttemptLimit).Kind == engine.Unknown:
		return true // an option is out of sight
	case c.inherited(policy, lib.Bound) != nil:
		return true
	}
	return c.mayHaveTimeout(c.knob(policy, lib.Client)) || c.raced()
}

// mayHaveTimeout reports whether an HTTP client, which may be nil, can put a time limit on a request.
func (c libraryCall) mayHaveTimeout(client *value) bool {
	if client.IsZero() {
		return false
	}
	if client.Type != "" && client.Type != "*"+clientType {
		return true // it is another type with a method Do
	}
	transport := c.innermostTransport(c.Get(c.State, client, clientType+".Transport"))
	return !transport.IsZero() || !c.Get(c.State, client, clientType+".Timeout").IsZero()
}

// innermostTransport looks through a known library's transport that only forwards, such as oauth2's, to what that wraps.
func (c call) innermostTransport(transport *value) *value {
	row, _, known := c.libraryOf(transport.Type)
	if !known || transport.Kind != engine.Pointer {
		return transport
	}
	wrapper := libraryCall{c, row}
	_, seen := wrapper.typeOf(transport)
	if !seen || wrapper.has(transport, lib.Deadline) || wrapper.has(transport, lib.Repeat) {
		return transport
	}
	return wrapper.knob(transport, lib.Base)
}
