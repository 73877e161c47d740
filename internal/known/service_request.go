package known

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// The methods of an operation that is not a request of net/http.
const (
	readMethod  = "read"
	writeMethod = "write"
)

const isKey = words.IsKey

var probeName = regexp.MustCompile(`\.(Ping|Health\w*|Ready\w*)$|Health\w*\.Check$`)

// describeOperation adds what a row says of an operation to what its arguments show.
func (c libraryCall) describeOperation(req *Request, obj *value, effect lib.Effect, seen bool) {
	service := c.row.Service
	if key := c.knob(obj, lib.Key); !key.IsZero() {
		req.Key = describeKey(&engine.Key{Name: service.Key, Value: c.KeyValue(c.State, key), Set: c.Site}, isKey)
	}
	if req.Key = cmp.Or(req.Key, c.keyAmong(c.knob(obj, lib.Extras))); req.Key != nil {
		req.Key.Set = cmp.Or(req.Key.Set, c.Site)
	}
	auto := c.knob(obj, lib.AutoKey)
	req.Unsure = !c.knob(obj, lib.Extras).IsZero() || auto.IsSet() == engine.Maybe || service.Key != "" && c.hidesInput()
	if req.Key == nil && !req.Unsure && auto.IsSet() == engine.Yes {
		req.Key = describeKey(&engine.Key{Name: service.Key, Value: c.randomValue(), Set: c.Site}, isKey)
	}
	switch {
	case effect == lib.Read, effect == lib.Receive:
		req.Methods, req.Key = []string{readMethod}, nil
	case effect == lib.Write, effect == lib.Command && c.command().Adds, !c.knob(obj, lib.Writes).IsZero(), req.Key != nil && req.Key.Sure:
		req.Methods = []string{writeMethod}
	default:
		req.Unsure = true
	}

	req.Made, req.Probe, req.Harmless = c.Site, probeName.MatchString(c.Name), c.declaredSafe("")
	req.Throttles = service.Throttles
	req.Varies = c.Digest(c.State, "", c.inputs()...).Has(engine.Given | engine.Hidden)
	req.Local = words.Loopback.MatchString(c.knob(obj, lib.URL).Text())
	if parent := c.own(obj, lib.Parent); !parent.IsZero() {
		req.Client = parent.Site
	}
	unseenOption := c.knob(obj, lib.AttemptLimit).Kind == engine.Unknown
	req.Guarded = !service.Hangs || !seen || unseenOption || c.inherited(obj, lib.Bound) != nil || c.mayBound(c.knob(obj, lib.Client)) || c.raced()
}

// command returns the one of Redis that a call names among its arguments.
func (c call) command() (cmd words.Command) {
	if args, _ := c.Elements(c.State, c.arg(-1)); len(args) > 0 {
		cmd = words.CommandNamed(args[0].Text())
	}
	return cmd
}

// The fields of a header in a list of them.
const (
	entryName  = "Key"
	entryValue = "Value"
)

// keyAmong returns the key in a list of headers, or nil.
func (c libraryCall) keyAmong(headers *value) *Key {
	for _, header := range c.items(headers) {
		name, v := c.member(header, entryName), c.member(header, entryValue)
		if name != nil && v != nil && c.keys.Header(name.Text()) == isKey {
			return describeKey(&engine.Key{Name: name.Text(), Value: c.KeyValue(c.State, v)}, isKey)
		}
	}
	return nil
}

// inputs returns the arguments that are sent: all but the receiver and the context.
func (c call) inputs() (inputs []*value) {
	for i, t := range c.Sig.Args[:min(len(c.Args), len(c.Sig.Args))] {
		if t.Kind != ir.Context && (i > 0 || !isMethod(c.Name)) {
			inputs = append(inputs, c.Args[i])
		}
	}
	return inputs
}

// hidesInput reports whether the call is given a struct whose fields are not all in sight.
func (c call) hidesInput() bool {
	for i, t := range c.Sig.Args {
		if i == 0 && isMethod(c.Name) || t.Kind != ir.Pointer && t.Kind != ir.Struct {
			continue
		}
		content := c.Args[i]
		if t.Kind == ir.Pointer {
			content = c.Content(c.State, content)
		}
		if !engine.Closed(content) {
			return true
		}
	}
	return false
}

// mayBound reports whether an *http.Client, which may be nil, can have a timeout. A transport that only forwards adds none.
func (c libraryCall) mayBound(client *value) bool {
	if client.IsZero() {
		return false
	}
	transport := c.Get(c.State, client, clientType+".Transport")
	if row, _, known := knownPackage(transport.Type); known && transport.Kind == engine.Pointer {
		inner := libraryCall{c.call, row}
		if _, seen := inner.typeOf(transport); seen && inner.knob(transport, lib.Deadline).IsZero() && inner.knob(transport, lib.Repeat).IsZero() {
			transport = inner.knob(transport, lib.Base)
		}
	}
	return !transport.IsZero() || !c.Get(c.State, client, clientType+".Timeout").IsZero()
}

// token returns the key that an SDK makes for an input whose token is empty, or nil.
func (c libraryCall) token(obj *value) *engine.Key {
	_, field := ir.Split(c.Sig.Key)
	owner, name, _ := strings.Cut(field, ".")
	i := slices.IndexFunc(c.Sig.Args, func(t ir.Type) bool { return t.Kind == ir.Pointer && ir.Last(t.Name) == owner })
	if i < 0 || !slices.Contains(strings.Fields(c.knob(obj, lib.Tokens).Str), name) || !c.Get(c.State, c.Args[i], c.Sig.Key).IsZero() {
		return nil
	}
	key := &engine.Key{Name: name, Value: c.randomValue(), Set: c.Site}
	if !c.knob(obj, lib.KeepsToken).IsZero() {
		c.Set(c.State, c.Args[i], c.Sig.Key, key.Value)
	}
	return key
}
