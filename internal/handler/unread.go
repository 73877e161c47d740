package handler

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/serve"
	"github.com/retrylint/retrylint/internal/known/store"
)

// unread runs a call whose code is not read. It is one of a store, of the server, of the work, or of none of them.
func (d *delivery) unread(c *engine.Call, usual runner) []*state {
	if op, ok := store.Of(c); ok {
		return d.operate(c, op)
	}
	if k := d.fetched(c); k != nil {
		out := succeed(c, k.Taint)
		if len(c.Sig.Results) == 1 {
			return c.Returns(k)
		}
		return out
	}
	path, rest := ir.Split(c.Name)
	standard := rest != "" && path != "" && d.prog.Standard(path)
	switch label := labelOf(c); {
	case serve.PassesOn(c.Name, c.Sig) && (c.Site.Instr.Op != ir.Call || label == "Next" || label == "ServeHTTP"):
		return d.next(c)
	case label == "Lock" && len(c.Args) == 1, label == "TryLock" && len(c.Args) == 1, label == "Unlock" && len(c.Args) == 1:
		return lockOrUnlock(c, label)
	case label == "Go" && len(c.Args) == 2 && isFunction(c.Args[1]):
		return d.spawn(c, func(c *engine.Call) []*state { return d.callBack(c, c.Args[1], 0) })
	case known.Logs(c.Name) && label != "Error" || known.Logs(c.Name) && len(c.Args) > 1:
		return d.quietly(c, usual)
	case serve.InFramework(c.Name), label == "WriteHeader", asksStatus(c),
		slices.ContainsFunc(c.Sig.Args, serve.Responds) && (standard || d.keyIn(c.State, c.Args...) == 0):
		return d.answer(c)
	case standard && (!c.Sig.Fallible() || !d.known.Remote(c.Name) && !acts.MatchString(c.Name)):
		d.mountAll(c)
		return usual(c)
	}
	return d.foreign(c, usual)
}

// acts matches the functions of the standard library that are work, beside those that talk to another machine.
var acts = regexp.MustCompile(`^(os\.(WriteFile|Rename|Remove|Mkdir|Create)|os/exec\.Cmd\.|net/http\.(Client\.)?(Do|Get|Post|Head))`)

// quietly runs a call that matters only if it ends the process.
func (*delivery) quietly(c *engine.Call, usual runner) []*state {
	if len(c.Sig.Results) == 0 && len(usual(c.On(c.State.Clone()))) == 0 {
		return nil
	}
	return succeed(c, 0)
}

// foreign runs a call of code that is neither in sight nor known.
func (d *delivery) foreign(c *engine.Call, usual runner) []*state {
	s, sort, job := storyOf(c.State), d.keyIn(c.State, c.Args...), serve.JobOf(labelOf(c))
	if d.m.Named(c.Name) != nil && d.mentionsKey(c.Name) {
		sort |= messageID // it was too long to read, and may come by the key itself
	}
	if i := slices.IndexFunc(c.Args, isFunction); i >= 0 {
		if out, ok := d.surround(c, c.Args[i]); ok {
			return out
		}
	}
	d.mountAll(c)
	method := strings.Contains(local(c.Name), ".") || c.Site.Instr.Op != ir.Call
	e := Event{Name: nameOf(c)}
	if method && len(c.Args) > 0 {
		e.Entry = Entry{store: engine.HashText(0, c.TypeOf(0).Name), name: receiverType(c)}
	}
	stores := serve.NamesStore(local(c.TypeOf(0).Name)) && job != serve.Acts || s.entrusted(e.Entry)
	switch {
	case refuses(c):
		return refuse(c)
	case !method && (isChore(c) || !c.Sig.Fallible() && len(c.Sig.Results) > 0 && !slices.ContainsFunc(c.Sig.Results, isHandle)),
		c.Site.Instr.Op == ir.Call && known.MakesError(c.Sig, ir.Last(c.Name)):
		return usual(c) // it computes its results from its arguments
	case sort != 0 && (stores || !c.Sig.Fallible() || !s.gated() || job == serve.Claims || isChore(c)):
		return d.entrust(c, e, sort)
	case c.Sig.Fallible() && !isChore(c):
		return d.attempt(c)
	}
	expose(c)
	return d.quietly(c, usual)
}

// receiverType tells two values of one interface apart, by the field that holds each.
func receiverType(c *engine.Call) string {
	name := receiverOf(c)
	if last := name[strings.LastIndexByte(name, ' ')+1:]; strings.Contains(last, ".") {
		return last
	}
	return ""
}

// isHandle reports whether a result of some type may be a lock or a claim.
func isHandle(t ir.Type) bool { return t.Kind == ir.Function || t.Kind == ir.Bool }

var transacts = regexp.MustCompile(`Tx|Transact|Atomic|BeginFunc`)

// surround runs the callback of a call that puts a pipeline or a transaction around it or, given the key, a lock. It reports whether the call is such.
func (d *delivery) surround(c *engine.Call, callback *value) (out []*state, ok bool) {
	s := storyOf(c.State)
	others := slices.DeleteFunc(slices.Clone(c.Args), isFunction)
	held, taint := s.held, engine.Taint(0)
	switch {
	case strings.HasSuffix(labelOf(c), "Pipelined"):
		for _, st := range d.callBack(c, callback, 0) {
			storyOf(st).flush(c.Site, d.hangup(c, contextOf(c)))
			out = append(out, succeed(c.On(st), 0)...)
		}
		return out, true
	case transacts.MatchString(labelOf(c)):
		s.inTx, taint = true, inTx
	case d.keyIn(c.State, others...) != 0:
		s.lock(0, c.Site)
		s.add(Event{Verb: Unseen, Site: c.Site, Name: nameOf(c)})
	default:
		return nil, false
	}
	for _, st := range d.callBack(c, callback, taint) {
		s, end := storyOf(st), succeed
		if st.Failed {
			end = fail
		} else if taint == inTx && s.gated() {
			s.add(Event{Verb: Commit, Site: c.Site, Name: nameOf(c)})
		}
		s.held, s.inTx = held, s.inTx && taint != inTx
		out = append(out, end(c.On(st), 0)...)
	}
	return out, true
}

// callBack calls a func value that a call out of sight is given, with unknown arguments that have some taints.
func (d *delivery) callBack(c *engine.Call, fn *value, taint engine.Taint) []*state {
	callee := d.m.Named(fn.Str)
	if callee == nil {
		return c.Returns()
	}
	params := callee.Params
	if !callee.IsLiteral() {
		params = params[min(len(fn.Parts), len(params)):]
	}
	args := engine.UnknownArgs(callee, len(params))
	for i := range args {
		args[i].Taint |= taint
	}
	sig := &ir.Signature{Args: append([]ir.Type{{Kind: ir.Function}}, params...)}
	return c.As(fn.Str, sig).Apply(fn.Boxed(""), args)
}

// mountAll runs the handlers that a call hands to a router or a server.
func (d *delivery) mountAll(c *engine.Call) {
	if storyOf(c.State).gated() || underHandler(c.Site) {
		return
	}
	for _, arg := range c.Args {
		if callee := d.m.Named(arg.Str); isFunction(arg) && callee != nil && serve.Handles(callee.Params) {
			d.mount(c, arg, 1)
		}
	}
}

func asksStatus(c *engine.Call) bool { return labelOf(c) == "Status" && len(c.Args) == 1 }

// answer runs a call that reads or writes the response, or that is of the framework.
func (d *delivery) answer(c *engine.Call) []*state {
	s := storyOf(c.State)
	if len(c.Args) == 1 && len(c.Sig.Results) == 1 && c.Sig.Results[0].Kind == ir.Int && strings.HasPrefix(ir.Last(c.Name), "Status") {
		return c.Returns(cmp.Or(s.nextStatus(), engine.NewUnknown(c.Site.ID(), engine.Hidden)))
	}
	for i, arg := range c.Args {
		if status := highest(arg); c.TypeOf(i).Kind == ir.Int && status >= 200 && status < 600 {
			s.answer(status, c.Site)
			break
		}
	}
	d.mountAll(c)
	if strings.HasPrefix(ir.Last(c.Name), "New") && strings.HasSuffix(c.Name, "Error") {
		return c.Returns(engine.NewUnknown(c.Site.ID(), engine.Hidden).NotZero())
	}
	expose(c)
	return succeed(c, 0)
}

// highest returns the largest constant that a value may be, or 0.
func highest(v *value) (n int) {
	for _, alt := range v.Alts() {
		if alt.Kind == engine.Constant {
			n = max(n, int(alt.Num))
		}
	}
	return n
}

func lockOrUnlock(c *engine.Call, method string) []*state {
	s := storyOf(c.State)
	if method != "Unlock" {
		s.lock(c.Args[0].ID, c.Site)
	} else if !s.unlock(c.Args[0].ID) && len(s.held) > 0 {
		s.held = s.held[:len(s.held)-1] // the lock was come by in another way
	}
	return succeed(c, 0)
}
