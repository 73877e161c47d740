package known

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// An error of the standard library is a thing: its parts are what it wraps, and this field is its text.
const errorText = "text"

const (
	plainError = engine.SentinelType
	wrapError  = "*fmt.wrapError"
	urlError   = "*net/url.Error"
	netError   = "*net.OpError"
	errnoType  = "syscall.Errno"
)

// errorMethods lists the methods of those errors.
var errorMethods = map[string]string{
	plainError: " Error ",
	wrapError:  " Error Unwrap ",
	urlError:   " Error Unwrap Timeout Temporary ",
	netError:   " Error Unwrap Timeout Temporary ",
	errnoType:  " Error Is Timeout Temporary ",
}

func errorTable() table {
	member := func(name string) model {
		return plain(func(c call) *value { return c.Field(c.Args[0], name) })
	}
	unwrap := plain(func(c call) *value {
		return c.Args[0].Each(func(err *value) *value {
			if err.Kind == engine.Unknown {
				return err.Part("cause")
			}
			return append(c.causes(err), engine.Zero)[0]
		})
	})
	return table{
		"errors.New":               plain(func(c call) *value { return c.newError(c.Args[len(c.Args)-1]) }),
		"fmt.Errorf errors.Errorf": plain(errorf),
		"errors.Join":              plain(joinErrors),
		"errors.Wrap errors.Wrapf errors.WithStack errors.WithMessage errors.WithMessagef errors.Trace errors.Annotate errors.Annotatef": plain(
			func(c call) *value { return c.wrap(c.Args[0]) }),
		"errors.Is":     plain(func(c call) *value { return c.errorIs(c.Args[0], c.Args[1]) }),
		"errors.As":     plain(errorAs),
		"errors.AsType": plain(errorAsType),
		"errors.Unwrap fmt.wrapError.Unwrap net/url.Error.Unwrap net.OpError.Unwrap":              unwrap,
		"errors.errorString.Error fmt.wrapError.Error net/url.Error.Error net.OpError.Error":      member(errorText),
		"net/url.Error.Timeout net.OpError.Timeout net/url.Error.Temporary net.OpError.Temporary": member("timeout"),
	}
}

func (c call) newError(message *value, causes ...*value) *value {
	err := &value{Kind: engine.Thing, ID: c.Site.ID(), Site: c.Site, Type: plainError, Parts: causes, Fields: []engine.Field{{Name: errorText, Value: message}}}
	err.Taint = message.Taint & engine.Reply
	if len(causes) > 0 {
		err.Type = wrapError
	}
	if h := c.past(); h.Sent {
		h.Rejected = true
	}
	return err
}

// wrap wraps an error, and leaves nil as it is.
func (c call) wrap(err *value) *value {
	return err.Each(func(err *value) *value {
		if err.IsSet() != engine.Yes {
			return err
		}
		return c.newError(c.Concat(c.Site, engine.Derive("prefix"), c.printed(err, 'v')), err)
	})
}

func errorf(c call) *value {
	if len(c.Args) != 2 {
		return c.foreignError()
	}
	args, known := c.Elements(c.State, c.Args[1])
	if !known || c.Args[0].Kind != engine.Constant {
		return c.foreignError()
	}
	var causes []*value
	verbs := slices.DeleteFunc(verb.FindAllString(c.Args[0].Str, -1), func(v string) bool { return v == "%%" })
	for i, v := range verbs {
		if strings.HasSuffix(v, "w") && i < len(args) {
			causes = append(causes, args[i])
		}
	}
	return c.newError(c.format(c.Args[0], c.Args[1]), causes...)
}

func joinErrors(c call) *value {
	errs, known := c.Elements(c.State, c.Args[0])
	switch errs = slices.DeleteFunc(errs, (*value).IsZero); {
	case known && len(errs) == 0:
		return engine.Zero
	case slices.ContainsFunc(errs, func(err *value) bool { return err.IsSet() == engine.Yes }):
		return c.newError(c.Digest(c.State, "joined", errs...), errs...)
	}
	return c.Digest(c.State, "joined", c.Args[0])
}

// MakesError reports whether a function out of sight makes or wraps an error, and does not fail with one. The name is its last part.
func MakesError(sig *ir.Signature, name string) bool {
	if len(sig.Results) != 1 || !sig.Fallible() {
		return false
	}
	if slices.ContainsFunc(sig.Args, func(t ir.Type) bool { return t.Kind == ir.Error }) {
		return true // it wraps that error
	}
	if sig.Results[0].Name != "error" && strings.HasPrefix(name, "New") {
		return true // a constructor of its own type of error
	}
	// A lone argument is the receiver of a method such as future.Error(), which fetches an error.
	fetches := len(sig.Args) == 0 || len(sig.Args) == 1 && sig.Args[0].Kind != ir.String && strings.Contains(name, "Error")
	return !fetches && guess.ErrorConstructor.Matches(name)
}

// foreignError is an error made out of sight. It is nil if the errors that it is made from are.
func (c call) foreignError() *value {
	err := c.summary()
	err.NonZero = true
	for i, t := range c.Sig.Args {
		if t.Kind == ir.Error && i < len(c.Args) {
			if c.Args[i].IsZero() {
				return engine.Zero
			}
			err.NonZero = c.Args[i].IsSet() == engine.Yes
		}
	}
	return err
}

// transportError is what net/http returns for an outcome. It matches each
// error by which that outcome shows on Linux or macOS.
func transportError(o Outcome) *value {
	errno := func(n float64) *value { return engine.Number(n).Boxed(errnoType) }
	op, message := "read", "read tcp: connection reset by peer: broken pipe: EOF"
	causes := []*value{errno(104), errno(54), errno(32), engine.Sentinel("io.EOF")}
	switch o {
	case Refused:
		op, message, causes = "dial", "dial tcp: connect: connection refused", []*value{errno(111), errno(61)}
	case TimedOut:
		message = "context deadline exceeded (Client.Timeout exceeded): i/o timeout"
		causes = []*value{engine.Sentinel("context.DeadlineExceeded"), engine.Sentinel("os.ErrDeadlineExceeded")}
	case Truncated:
		err := engine.Sentinel("io.ErrUnexpectedEOF")
		err.Taint, err.Fields = engine.Reply, []engine.Field{{Name: errorText, Value: engine.Text("unexpected EOF").Tainted(engine.Reply)}}
		return err
	}
	layer := func(typ string, causes []*value, fields ...engine.Field) *value {
		name := typ[1:]
		fields = append(fields, engine.Field{Name: name + ".Err", Value: causes[0]},
			engine.Field{Name: errorText, Value: engine.Text(message).Tainted(engine.Reply)}, engine.Field{Name: "timeout", Value: engine.Boolean(o == TimedOut)})
		return &value{Kind: engine.Thing, ID: engine.HashText(0, o.Label+typ), Taint: engine.Reply, Type: typ, Parts: causes, Fields: fields}
	}
	return layer(urlError, []*value{layer(netError, causes, engine.Field{Name: "net.OpError.Op", Value: engine.Text(op)})})
}

// mayBeOtherReset reports whether the text of a broken connection's error is searched for a way of
// breaking that no outcome spells out, such as "GOAWAY". The trial of a reset stands for all of those.
func (c call) mayBeOtherReset(in *value, sought string) bool {
	if c.stage().Outcome != Reset || !in.Has(engine.Reply) || !c.guesses(guess.NetworkText, sought) {
		return false
	}
	return !slices.ContainsFunc([]Outcome{Refused, Reset, TimedOut, Truncated}, func(o Outcome) bool {
		return strings.Contains(strings.ToLower(transportError(o).Own(errorText).Str), strings.ToLower(sought))
	})
}

// causes returns the errors that an error wraps.
func (c call) causes(err *value) []*value {
	if err.Kind == engine.Thing {
		return slices.Clip(err.Parts)
	}
	switch _, has := c.Method(err.Type, "Unwrap"); {
	case has == engine.Yes:
		cause := c.Ask(err, "Unwrap", ir.Error)
		if list, ok := c.Elements(c.State, cause); ok && cause.Type == "" {
			return list
		}
		return []*value{cause}
	case has == engine.Maybe && err.Kind != engine.Constant:
		return []*value{c.Digest(c.State, "cause", err)}
	}
	return nil
}

// maxChain is how many wrapped errors are looked through.
const maxChain = 6

// find searches an error and those that it wraps for one that matches.
func (c call) find(err *value, depth int, match func(*value) engine.Answer) (found *value, v engine.Answer) {
	for i, err := range err.Alts() {
		c.stage().examined(err, false)
		one, is := err, match(err)
		if is == engine.No && !err.IsZero() && (err.Kind != engine.Unknown || err.Type != "") {
			one = nil
			for _, cause := range c.causes(err) {
				if depth == 0 || cause.Kind == engine.Unknown && cause.Type == "" && match(cause) == engine.Maybe {
					one, is = cause, engine.Maybe
				} else if inner, has := c.find(cause, depth-1, match); has != engine.No && is != engine.Yes {
					one, is = inner, has
				}
			}
		}
		if is != engine.No {
			found = engine.Join(found, one)
		}
		if i > 0 && is != v {
			is = engine.Maybe
		}
		v = is
	}
	return found, v
}

func (c call) errorIs(err, target *value) *value {
	_, v := c.find(err, maxChain, func(err *value) engine.Answer {
		is := target.Agreed(func(target *value) engine.Answer {
			return cmp.Or(c.isOwn(err, target), c.isNothingYet(err, target), engine.Equal(err, target))
		})
		if _, custom := c.Method(err.Type, "Is"); is != engine.Yes && custom == engine.Yes {
			return c.Ask(err, "Is", ir.Bool, target).IsSet()
		}
		if is == engine.Maybe && err.Type != "" && err.Kind != engine.Unknown && target.Kind == engine.Thing {
			return engine.No
		}
		return is
	})
	return engine.Condition(v, "is", c.Digest(c.State, "", err), target)
}

// errorOf returns the error in a chain that has a type, as a value of that type.
func (c call) errorOf(err *value, t ir.Type, methods []string) (found, ok *value) {
	if row, member, known := knownPackage(t.Name); known && member == row.Signal && err.Has(engine.Reply) {
		c.stage().AsksOwn = true
	}
	found, v := c.find(err, maxChain, func(err *value) engine.Answer {
		return cmp.Or(c.isIdleType(err, t.Name), c.Is(err, t, methods))
	})
	if found != nil && found.Kind != engine.Thing && !t.Kind.Boxed() {
		found = found.Boxed("")
	}
	return cmp.Or(found, engine.Zero), engine.Condition(v, "as "+t.Name, c.Digest(c.State, "", err))
}

func errorAs(c call) *value {
	target := c.Args[1]
	name, isPointer := strings.CutPrefix(target.Type, "*")
	if !isPointer || len(c.Site.Instr.Args) != 2 {
		return c.summary()
	}
	t, methods := ir.Type{Kind: ir.Struct, Name: name}, c.Frame.Def(c.Site.Instr.Args[1]).Methods
	if len(methods) > 0 {
		t.Kind = ir.Interface
	}
	found, ok := c.errorOf(c.Args[0], t, methods)
	if !ok.IsZero() {
		c.Store(c.State, target, found)
	}
	return ok
}

func errorAsType(c call) *value {
	return engine.TupleOf(c.errorOf(c.Args[0], c.Sig.Results[0], c.Site.Instr.Methods))
}
