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

// unread runs a call whose code is not read. It may use a store, fetch the key, answer the request, or be work.
func (d *delivery) unread(c *engine.Call, usual runner) []*state {
	if op, ok := store.Of(c); ok {
		return d.operate(c, op)
	}
	if k := d.fetched(c); k != nil {
		if len(c.Sig.Results) == 1 {
			return c.Returns(k)
		}
		return succeed(c, k.Taint)
	}

	path, rest := ir.Split(c.Name)
	standard := rest != "" && path != "" && d.prog.Standard(path)
	label := labelOf(c)
	indirect := c.Site.Instr.Op != ir.Call || label == "Next" || label == "ServeHTTP"
	switch {
	case indirect && serve.PassesOn(c.Name, c.Sig):
		return d.next(c)
	case len(c.Args) == 1 && slices.Contains([]string{"Lock", "TryLock", "Unlock"}, label):
		return lockOrUnlock(c, label)
	case label == "Go" && len(c.Args) == 2 && isFunction(c.Args[1]): // group.Go(func() { ... })
		return d.spawn(c, func(c *engine.Call) []*state { return d.callBack(c, c.Args[1], 0) })
	case known.Logs(c.Name) && !asksError(c):
		return d.quietly(c, usual)
	case d.answers(c, standard):
		return d.answer(c)
	case standard && !d.isStandardWork(c):
		d.mountAll(c)
		return usual(c)
	}
	return d.foreign(c, usual)
}

// asksError reports whether a call is like "err.Error()", and unlike "logger.Error(text)".
func asksError(c *engine.Call) bool { return labelOf(c) == "Error" && len(c.Args) <= 1 }

// answers reports whether a call reads or writes the response, or is one of the web framework's.
func (d *delivery) answers(c *engine.Call, standard bool) bool {
	if serve.InFramework(c.Name) || labelOf(c) == "WriteHeader" || asksStatus(c) {
		return true
	}
	// Other code that is given both the writer and the key may be the gate, as "replay(w, key)" is.
	return slices.ContainsFunc(c.Sig.Args, serve.Responds) && (standard || d.keyIn(c.State, c.Args...) == 0)
}

// isStandardWork reports whether a function of the standard library changes something outside the process.
func (d *delivery) isStandardWork(c *engine.Call) bool {
	return c.Sig.Fallible() && (d.known.Remote(c.Name) || acts.MatchString(c.Name))
}

// acts matches the functions of the standard library that are work, beside those that talk to another machine.
var acts = regexp.MustCompile(`^(os\.(WriteFile|Rename|Remove|Mkdir|Create)|os/exec\.Cmd\.|net/http\.(Client\.)?(Do|Get|Post|Head))`)

// quietly runs a call that matters only if it ends the process.
func (*delivery) quietly(c *engine.Call, usual runner) []*state {
	if len(c.Sig.Results) == 0 {
		goesOn := usual(c.On(c.State.Clone()))
		if len(goesOn) == 0 {
			return nil
		}
	}
	return succeed(c, 0)
}

// foreign runs a call of code that is neither in sight nor known.
func (d *delivery) foreign(c *engine.Call, usual runner) []*state {
	sort := d.keyIn(c.State, c.Args...)
	if d.m.Named(c.Name) != nil && d.mentionsKey(c.Name) {
		sort |= messageID // it was too long to read, and may come by the key itself
	}
	if i := slices.IndexFunc(c.Args, isFunction); i >= 0 {
		out, surrounds := d.surround(c, c.Args[i])
		if surrounds {
			return out
		}
	}
	d.mountAll(c)

	method := strings.Contains(local(c.Name), ".") || c.Site.Instr.Op != ir.Call
	e := Event{Name: nameOf(c)}
	if method && len(c.Args) > 0 {
		e.Entry = Entry{store: engine.HashText(0, c.TypeOf(0).Name), name: receiverType(c)}
	}
	switch {
	case refuses(c):
		return refuse(c)
	case !method && computes(c), makesError(c):
		return usual(c)
	case sort != 0 && !isKeyedWork(c, e.Entry):
		return d.entrust(c, e, sort)
	case c.Sig.Fallible() && !isChore(c):
		return d.attempt(c)
	}
	expose(c)
	return d.quietly(c, usual)
}

// computes reports whether a function only works its results out from its arguments, as "hash(key)" does.
func computes(c *engine.Call) bool {
	if isChore(c) {
		return true
	}
	return !c.Sig.Fallible() && len(c.Sig.Results) > 0 && !slices.ContainsFunc(c.Sig.Results, isHandle)
}

// isKeyedWork reports whether a call that is given the key is work, as "payments.Charge(ctx, key, amount)"
// is after a gate. Any other such call may be one of a store, whose entry is given.
func isKeyedWork(c *engine.Call, entry Entry) bool {
	s, job := storyOf(c.State), serve.JobOf(labelOf(c))
	if !s.gated() || !c.Sig.Fallible() {
		return false
	}
	usesStore := onStore(c) && job != serve.Acts || s.entrusted(entry)
	return !usesStore && job != serve.Claims && !isChore(c)
}

// receiverType returns the field that holds a method's receiver, or "". That tells two values of one interface apart.
func receiverType(c *engine.Call) string {
	name := receiverOf(c)
	if last := name[strings.LastIndexByte(name, ' ')+1:]; strings.Contains(last, ".") {
		return last
	}
	return ""
}

// isHandle reports whether a result of some type may be a lock or a claim.
func isHandle(t ir.Type) bool { return t.Kind == ir.Function || t.Kind == ir.Bool }

// makesError reports whether a call makes or wraps an error. One through an interface, as "store.SaveError(key, err)", may do more.
func makesError(c *engine.Call) bool {
	return c.Site.Instr.Op == ir.Call && known.MakesError(c.Sig, ir.Last(c.Name))
}

var transacts = regexp.MustCompile(`Tx|Transact|Atomic|BeginFunc`)

// surround runs a call that puts a pipeline, a transaction or a lock around its callback, and reports whether it is such a call:
//
//	rdb.Pipelined(ctx, func(pipe redis.Pipeliner) error { ... })
//	db.Transaction(func(tx *gorm.DB) error { ... })
//	locker.With(key, func() error { ... })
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

func asksStatus(c *engine.Call) bool { return labelOf(c) == "Status" && len(c.Args) == 1 }

// answer runs a call that reads or writes the response, or that is of the framework.
func (d *delivery) answer(c *engine.Call) []*state {
	s := storyOf(c.State)
	// c.Writer.Status()
	returnsInt := len(c.Sig.Results) == 1 && c.Sig.Results[0].Kind == ir.Int
	if returnsInt && len(c.Args) == 1 && strings.HasPrefix(ir.Last(c.Name), "Status") {
		return c.Returns(cmp.Or(s.nextStatus(), engine.NewUnknown(c.Site.ID(), engine.Hidden)))
	}
	// c.JSON(http.StatusConflict, body)
	for i, arg := range c.Args {
		if status := highest(arg); c.TypeOf(i).Kind == ir.Int && status >= 200 && status < 600 {
			s.answer(status, c.Site)
			break
		}
	}
	d.mountAll(c)
	// echo.NewHTTPError(status)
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
		return succeed(c, 0)
	}
	released := s.unlock(c.Args[0].ID)
	if !released && len(s.held) > 0 {
		// The code has fetched the mutex a second time, as from a map. It is taken to be the one that was locked last.
		s.held = s.held[:len(s.held)-1]
	}
	return succeed(c, 0)
}
