package handler

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/serve"
	"github.com/retrylint/retrylint/internal/known/store"
	"github.com/retrylint/retrylint/internal/known/words"
)

// access notes an event on an entry, and returns what the entry held before it, or nil.
func (d *delivery) access(st *state, e Event) (found *value) {
	s := storyOf(st)
	stored := engine.NewUnknown(engine.Hash(e.Site.ID(), e.Entry.store), engine.Hidden).NotZero()
	for _, earlier := range s.events {
		switch {
		case earlier.Entry != e.Entry:
		case earlier.Verb == Delete:
			found = nil
		case earlier.hit:
			found = stored
		case earlier.Verb == Write || earlier.Verb == Claim:
			found = cmp.Or(earlier.value, stored)
		}
	}
	e.hit = e.Site.Same(d.hit)
	if e.hit {
		found = stored
	}
	s.add(e)
	return found
}

// isNamed reports whether an access is one of an idempotency key. The id of a
// message counts as such a key only in a store with a name like "processed" or "seen".
func (d *delivery) isNamed(sort engine.Taint, names ...string) bool {
	return sort&key != 0 || d.judge(strings.Join(names, " "))&serve.Dedupe != 0
}

var verbs = map[words.Verb]Verb{words.Opaque: Unseen, words.Read: Read, words.Claim: Claim, words.Write: Write, words.Delete: Delete, words.Expire: Expire}

// rowLock stands for the locks that a transaction holds on rows.
const rowLock = 1

// operate runs a call of a store that is known.
func (d *delivery) operate(c *engine.Call, op store.Op) []*state {
	s := storyOf(c.State)
	done := func(c *engine.Call, failed bool) []*state {
		if failed {
			return c.Returns(op.Results(store.Failed)...)
		}
		return c.Returns(op.Results(store.Done)...)
	}
	switch op.Verb {
	case words.Begin, words.Commit, words.Rollback:
		return d.transact(c, op.Verb)
	case words.Lock:
		s.lock(0, c.Site)
		return done(c, false)
	case words.Flush:
		s.flush(c.Site, d.hangup(c, op.Context))
		return succeed(c, 0)
	}

	if op.LocksRows && d.usesTx(c) {
		s.lock(rowLock, c.Site)
	}
	e, sort := d.eventOf(c, op), d.keyIn(c.State, op.Args...)
	// A row that the path has written is likely to be the one that it goes on to change, whichever column picks it.
	changesTable := op.Medium == store.SQL && op.Verb != words.Read
	ownRow := changesTable && s.any(func(x Event) bool { return x.Writes(e.Entry) })
	switch {
	case ownRow:
	case op.Medium == store.Memory && sort == 0:
		// A cache of something else is neither the store nor work.
		return done(c, false)
	case op.Medium == store.Memory && d.isTransient(c.Args[0]):
		// A map that is made for this request remembers nothing.
		d.passed = append(d.passed, c.Site)
		return done(c, false)
	case sort == 0, op.Medium == store.SQL && s.isWorkOn(e.Entry):
		return d.work(c, Event{Name: e.Name, InTx: e.InTx, Looks: op.Verb == words.Read, Keyed: sort != 0, task: e.Entry.store}, done)
	}
	e.named = d.isNamed(sort, receiverOf(c), op.Table, e.Entry.name)
	if ownRow && e.Verb == Claim {
		e.Verb = Write
	}
	found := d.access(c.State, e)

	// The call's results tell whether the entry was there.
	switch {
	case e.Verb == Unseen, e.Verb != verbs[op.Verb]:
		return done(c, false)
	case found == nil:
		return c.Returns(op.Results(store.Absent)...)
	case op.Medium == store.Memory && len(c.Sig.Results) == 2:
		return c.Returns(found, engine.True)
	}
	return c.Returns(op.Results(store.Present)...)
}

// flush notes that a pipeline is sent. That is when a context can cancel the writes that wait in it.
func (s *story) flush(at, hangup *engine.Site) {
	for _, e := range s.events {
		if e.queued && e.Verb == Write {
			e.Site, e.Hangup, e.Locks, e.queued = at, hangup, nil, false
			s.add(e)
		}
	}
}

// isWorkOn reports whether a statement on a table is work, though it has the key in it.
// That is so if the key has been marked elsewhere, and the path has not used this table as its store.
func (s *story) isWorkOn(table Entry) bool {
	return !s.any(func(e Event) bool { return e.Entry == table }) &&
		s.any(func(e Event) bool { return e.named && (e.Verb == Claim || e.Verb == Write) })
}

func (d *delivery) eventOf(c *engine.Call, op store.Op) Event {
	contents := d.contents(c.State, c.Args[1:]...)
	e := Event{Verb: verbs[op.Verb], Site: c.Site, Name: known.ShortName(c.Name), value: op.Value, queued: op.Queued}
	e.words = with(wordsIn(contents), op.Literals...)
	if op.Verb == words.Read {
		e.sought = op.Literals
	}
	e.TTL = cmp.Or(op.TTL, lifetime(contents))
	if math.IsInf(e.TTL, 0) {
		e.TTL = 0
	}
	e.Entry.store = engine.HashText(uint64(op.Medium), op.Table)
	switch op.Medium {
	case store.Memory:
		e.Entry, e.made = Entry{c.Args[0].ID, textOf(op.Name)}, c.Args[0].Site
	case store.Redis:
		if names, _ := d.m.Elements(c.State, op.Name); len(names) > 0 {
			op.Name = names[0]
		}
		e.Entry.name, e.Name = textOf(op.Name), "redis "+strings.ToUpper(ir.Last(c.Name))
	case store.SQL:
		e.InTx = d.usesTx(c)
	}
	if op.Context != nil {
		e.Hangup = d.hangup(c, op.Context)
	}
	return e
}

// transact runs a call that begins or ends a transaction.
func (d *delivery) transact(c *engine.Call, verb words.Verb) []*state {
	s := storyOf(c.State)
	if verb == words.Commit && s.gated() {
		s.add(Event{Verb: Commit, Site: c.Site, Name: known.ShortName(c.Name)})
	}
	s.inTx = verb == words.Begin
	if s.inTx {
		return succeed(c, inTx)
	}
	s.unlock(rowLock)
	return succeed(c, 0)
}

// usesTx reports whether a call is given a transaction, or a context within the callback of one.
func (d *delivery) usesTx(c *engine.Call) bool {
	open := storyOf(c.State).inTx
	for i, arg := range c.Args {
		t := c.TypeOf(i)
		inContext := open && t.Kind == ir.Context && arg.Has(inTx)
		if inContext || store.IsTx(t) {
			return true
		}
	}
	// It may also be inside an argument, as in a repository that was made for the transaction.
	return open && d.m.Digest(c.State, "", c.Args...).Has(inTx)
}

// hangup returns the outermost call that passes the request's context down to this one. It returns nil if ctx is another context.
func (d *delivery) hangup(c *engine.Call, ctx *value) *engine.Site {
	if !endsWithRequest(ctx) {
		return nil
	}
	from := c.Site
	for from.Caller != nil && d.exposed[from.Caller.ID()] {
		from = from.Caller
	}
	return from
}

func endsWithRequest(ctx *value) bool {
	return !slices.ContainsFunc(ctx.Alts(), func(ctx *value) bool { return !ctx.Has(ofRequest) })
}

// contextOf returns the context that a call is given, or else zero.
func contextOf(c *engine.Call) *value {
	for i, arg := range c.Args {
		if c.TypeOf(i).Kind == ir.Context {
			return arg
		}
	}
	return engine.Zero
}

// saves reports whether an unseen method that is given the key records it. A store most likely
// keeps whatever it is told, unless the method is named for reading or for releasing.
func saves(c *engine.Call, job serve.Job, entry Entry) bool {
	switch job {
	case serve.Saves:
		return true
	case serve.Acts:
		return onStore(c)
	case serve.Chore: // as in "store.Commit(key)"
		return onStore(c) || storyOf(c.State).entrusted(entry)
	}
	return false
}

// onStore reports whether the type of a method's receiver is named as a store.
func onStore(c *engine.Call) bool { return serve.NamesStore(local(c.TypeOf(0).Name)) }

// entrusted reports whether the path has handed the key to the same unseen receiver before.
func (s *story) entrusted(entry Entry) bool {
	return s.any(func(e Event) bool { return e.Entry == entry && e.Verb == Unseen })
}

// entrust runs a call that hands the key to code out of sight. Its
// results may be a lock or a claim on the key, and so count as the key.
func (d *delivery) entrust(c *engine.Call, e Event, sort engine.Taint) []*state {
	job := serve.JobOf(labelOf(c))
	e.Verb, e.Site, e.InTx = Unseen, c.Site, d.usesTx(c)
	names := []string{receiverOf(c), local(c.Name)}
	for _, arg := range c.Args {
		if arg.Has(anyKey) {
			names = append(names, textOf(arg))
		}
	}
	e.named = d.isNamed(sort, names...)
	if c.Site.Instr.Op == ir.Invoke {
		e.Saves, e.Hangup = saves(c, job, e.Entry), d.hangup(c, contextOf(c))
	}
	d.access(c.State, e)

	// A lookup may tell of a new key by an error, ErrNotFound, and a claim may tell of a duplicate by one, ErrExists.
	var asked engine.Taint
	mayFail := job == serve.Looks
	if c.Site.Same(d.hit) {
		asked, mayFail = answered, mayFail || job == serve.Claims || job == serve.Saves
	}
	var out []*state
	if mayFail && c.Sig.Fallible() {
		out = fail(c.On(c.State.Clone()), asked)
	}
	return append(out, succeed(c, sort|asked)...)
}
