package sim

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// An error of the standard library is a thing: its parts are what it wraps, and this field is its text.
const errorText = "text"

const (
	plainError = "*errors.errorString"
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
	member := func(name string) native {
		return plain(func(c *call) *value { return c.field(c.args[0], name) })
	}
	unwrap := plain(func(c *call) *value {
		return c.args[0].each(func(err *value) *value {
			if err.kind == unknown {
				return err.part("cause")
			}
			return append(c.causes(err), zero)[0]
		})
	})
	return table{
		"errors.New":               plain(func(c *call) *value { return c.newError(c.args[len(c.args)-1]) }),
		"fmt.Errorf errors.Errorf": plain(errorf),
		"errors.Join":              plain(joinErrors),
		"errors.Wrap errors.Wrapf errors.WithStack errors.WithMessage errors.WithMessagef errors.Trace errors.Annotate errors.Annotatef": plain(
			func(c *call) *value { return c.wrap(c.args[0]) }),
		"errors.Is":     plain(func(c *call) *value { return c.errorIs(c.args[0], c.args[1]) }),
		"errors.As":     plain(errorAs),
		"errors.AsType": plain(errorAsType),
		"errors.Unwrap fmt.wrapError.Unwrap net/url.Error.Unwrap net.OpError.Unwrap":              unwrap,
		"errors.errorString.Error fmt.wrapError.Error net/url.Error.Error net.OpError.Error":      member(errorText),
		"net/url.Error.Timeout net.OpError.Timeout net/url.Error.Temporary net.OpError.Temporary": member("timeout"),
	}
}

// sentinel is the error that a package variable out of sight holds.
func sentinel(name string) *value {
	return &value{kind: thing, id: hashText(13, name), typ: plainError}
}

func (c *call) newError(message *value, causes ...*value) *value {
	err := &value{kind: thing, id: c.site.id, typ: plainError, parts: causes, fields: []field{{errorText, message}}}
	err.taint = message.taint & reply
	if len(causes) > 0 {
		err.typ = wrapError
	}
	if t := c.run.trial; t != nil && c.st.struck {
		c.st.rejected = true
		t.says(c.st, derive("").tainted(reply), text(message.text()))
	}
	return err
}

// wrap wraps an error, and leaves nil as it is.
func (c *call) wrap(err *value) *value {
	return err.each(func(err *value) *value {
		if err.isSet() != yes {
			return err
		}
		return c.newError(c.concat(c.site, derive("prefix"), c.printed(err, 'v')), err)
	})
}

func errorf(c *call) *value {
	if len(c.args) != 2 {
		return c.foreignError()
	}
	args, known := c.elements(c.st, c.args[1])
	if !known || c.args[0].kind != constant {
		return c.foreignError()
	}
	var causes []*value
	verbs := slices.DeleteFunc(verb.FindAllString(c.args[0].str, -1), func(v string) bool { return v == "%%" })
	for i, v := range verbs {
		if strings.HasSuffix(v, "w") && i < len(args) {
			causes = append(causes, args[i])
		}
	}
	return c.newError(c.format(c.args[0], c.args[1]), causes...)
}

func joinErrors(c *call) *value {
	errs, known := c.elements(c.st, c.args[0])
	switch errs = slices.DeleteFunc(errs, (*value).isZero); {
	case known && len(errs) == 0:
		return zero
	case slices.ContainsFunc(errs, func(err *value) bool { return err.isSet() == yes }):
		return c.newError(c.digest(c.st, "joined", errs...), errs...)
	}
	return c.digest(c.st, "joined", c.args[0])
}

// makesError reports whether a function out of sight makes or wraps an error, and does not fail with one.
func makesError(sig *ir.Signature, name string) bool {
	if len(sig.Results) != 1 || !fallible(sig) || len(sig.Args) == 0 {
		return false
	}
	return slices.ContainsFunc(sig.Args, func(t ir.Type) bool { return t.Kind == ir.Error }) ||
		strings.Contains(name, "Error") && len(sig.Args) > 1 || name == "New" || name == "Newf"
}

// foreignError is an error made out of sight. It is nil if the errors that it is made from are.
func (c *call) foreignError() *value {
	err := c.summary()
	err.nonzero = true
	for i, t := range c.sig.Args {
		if t.Kind == ir.Error && i < len(c.args) {
			if c.args[i].isZero() {
				return zero
			}
			err.nonzero = c.args[i].isSet() == yes
		}
	}
	return err
}

// transportError is what net/http returns for an outcome. It matches each
// error by which that outcome shows on Linux or macOS.
func transportError(o Outcome) *value {
	errno := func(n float64) *value { return number(n).boxed(errnoType) }
	op, message := "read", "read tcp: connection reset by peer: broken pipe: EOF"
	causes := []*value{errno(104), errno(54), errno(32), sentinel("io.EOF")}
	switch o {
	case Refused:
		op, message, causes = "dial", "dial tcp: connect: connection refused", []*value{errno(111), errno(61)}
	case TimedOut:
		message = "context deadline exceeded (Client.Timeout exceeded): i/o timeout"
		causes = []*value{sentinel("context.DeadlineExceeded"), sentinel("os.ErrDeadlineExceeded")}
	case Truncated:
		err := sentinel("io.ErrUnexpectedEOF")
		err.taint, err.fields = reply, []field{{errorText, text("unexpected EOF").tainted(reply)}}
		return err
	}
	layer := func(typ string, causes []*value, fields ...field) *value {
		name := typ[1:]
		fields = append(fields, field{name + ".Err", causes[0]},
			field{errorText, text(message).tainted(reply)}, field{"timeout", boolean(o == TimedOut)})
		return &value{kind: thing, id: hashText(uint64(o), typ), taint: reply, typ: typ, parts: causes, fields: fields}
	}
	return layer(urlError, []*value{layer(netError, causes, field{"net.OpError.Op", text(op)})})
}

// causes returns the errors that an error wraps.
func (c *call) causes(err *value) []*value {
	if err.kind == thing {
		return slices.Clip(err.parts)
	}
	switch _, has := c.method(err.typ, "Unwrap"); {
	case has == yes:
		cause := c.ask(err, "Unwrap", ir.Error)
		if list, ok := c.elements(c.st, cause); ok && cause.typ == "" {
			return list
		}
		return []*value{cause}
	case has == maybe && err.kind != constant:
		return []*value{c.digest(c.st, "cause", err)}
	}
	return nil
}

// maxChain is how many wrapped errors are looked through.
const maxChain = 6

// find searches an error and those that it wraps for one that matches.
func (c *call) find(err *value, depth int, match func(*value) verdict) (found *value, v verdict) {
	for i, err := range err.alts() {
		c.run.trial.examined(err, false)
		one, is := err, match(err)
		if is == no && !err.isZero() {
			one = nil
			for _, cause := range c.causes(err) {
				if depth == 0 || cause.kind == unknown && cause.typ == "" {
					one, is = cause, maybe
				} else if inner, has := c.find(cause, depth-1, match); has != no && is != yes {
					one, is = inner, has
				}
			}
		}
		if is != no {
			found = join(found, one)
		}
		if i > 0 && is != v {
			is = maybe
		}
		v = is
	}
	return found, v
}

func (c *call) errorIs(err, target *value) *value {
	_, v := c.find(err, maxChain, func(err *value) verdict {
		is := target.agreed(func(target *value) verdict { return equal(err, target) })
		if _, custom := c.method(err.typ, "Is"); is != yes && custom == yes {
			return c.ask(err, "Is", ir.Bool, target).isSet()
		}
		if is == maybe && err.typ != "" && err.kind != unknown && target.kind == thing {
			return no
		}
		return is
	})
	return condition(v, "is", c.digest(c.st, "", err), target)
}

// errorOf returns the error in a chain that has a type, as a value of that type.
func (c *call) errorOf(err *value, t ir.Type, methods []string) (found, ok *value) {
	found, v := c.find(err, maxChain, func(err *value) verdict { return c.is(err, t, methods) })
	if found != nil && found.kind != thing && !t.Kind.Boxed() {
		found = found.boxed("")
	}
	return first(found, zero), condition(v, "as "+t.Name, c.digest(c.st, "", err))
}

func errorAs(c *call) *value {
	target := c.args[1]
	name, isPointer := strings.CutPrefix(target.typ, "*")
	if !isPointer || len(c.site.Instr.Args) != 2 {
		return c.summary()
	}
	t, methods := ir.Type{Kind: ir.Struct, Name: name}, c.fr.def(c.site.Instr.Args[1]).Methods
	if len(methods) > 0 {
		t.Kind = ir.Interface
	}
	found, ok := c.errorOf(c.args[0], t, methods)
	if !ok.isZero() {
		c.store(c.st, target, found)
	}
	return ok
}

func errorAsType(c *call) *value {
	t := c.sig.Results[0]
	if t.Kind.Boxed() {
		return tupleOf(c.args[0], c.summary())
	}
	return tupleOf(c.errorOf(c.args[0], t, nil))
}
