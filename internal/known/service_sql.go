package known

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A path notes these facts of a handle: a transaction, a batch, or a statement that is prepared.
const (
	isTransaction = "transaction"
	hasWritten    = "written"  // it has run a statement that is not idempotent
	hasGuard      = "guarded"  // it has run a statement that fails, or changes nothing, the second time
	preparedText  = "prepared" // the text of its statement
	madeOn        = "made on"  // the transaction or the connection that it was made on
)

func factOf(handle *value, what string) uint64 { return engine.HashText(handle.ID, what) }

// noted reports whether the path has noted a fact of a handle.
func (c call) noted(handle *value, what string) bool {
	return c.State.Fact(factOf(handle, what)) != nil
}

// sessionOf returns the transaction or the connection that a handle was made on, or else the handle itself.
func (c call) sessionOf(handle *value) *value {
	return cmp.Or(c.State.Fact(factOf(handle, madeOn)), handle)
}

// noteHandle notes what the first result of an operation stands for.
func (c libraryCall) noteHandle(effect lib.Effect, handle *value) {
	switch effect {
	case lib.Begin:
		c.begin(handle)
	case lib.Prepare:
		c.State.Note(factOf(handle, preparedText), c.statementText())
		c.State.Note(factOf(handle, madeOn), c.arg(0))
	}
}

// begin notes that a handle is a transaction in which nothing has run yet.
func (c call) begin(tx *value) {
	c.State.Note(factOf(tx, isTransaction), engine.True)
	c.State.Note(factOf(tx, hasWritten), nil)
	c.State.Note(factOf(tx, hasGuard), nil)
}

// describeSQL adds to an operation of a database what it does to run it twice.
func (c libraryCall) describeSQL(op *Op, effect lib.Effect) {
	switch effect {
	case lib.Begin, lib.Prepare:
		op.Kind = Remote
	case lib.Commit:
		c.describeCommit(op.Request, c.arg(0))
	case lib.Statement:
		statement, key := c.statement()
		c.describeStatement(op, statement, key)
	}
}

// statement returns the statement that the call runs, and what makes its row unique, which may be nil.
func (c call) statement() (words.Statement, *Key) {
	text := cmp.Or(c.State.Fact(factOf(c.arg(0), preparedText)), c.statementText())
	statement := words.ParseStatement(text.Text())
	return statement, c.rowKey(statement)
}

// statementText returns the first argument of the call that is a string.
func (c call) statementText() *value {
	if i := slices.IndexFunc(c.Sig.Args, func(t ir.Type) bool { return t.Kind == ir.String }); i >= 0 {
		return c.arg(i)
	}
	return engine.Derive("statement")
}

// describeStatement tells an operation what its statement does. The key may be nil.
func (c call) describeStatement(op *Op, statement words.Statement, key *Key) {
	req, session := op.Request, c.sessionOf(c.arg(0))
	c.noteTable(req, statement)
	if ir.Last(c.argType(0).Name) == "Tx" || c.noted(session, isTransaction) {
		// A failure undoes the transaction, so only its commit can apply anything twice.
		c.noteStatement(session, statement, key)
		op.Kind, req.Methods, req.Key = Remote, nil, nil
		return
	}
	req.Key, req.Unsure = key, !statement.Adds
	switch {
	case statement.Adds || key != nil:
		req.Methods = []string{writeMethod}
	case statement.Known:
		req.Methods = []string{readMethod}
	default:
		req.Methods = nil
	}
}

// noteTable notes the table that a statement writes, or that it reads one which a failed attempt has written.
// What such a read finds is as good as that attempt's reply, so a test of it may keep the write from being repeated:
//
//	db.QueryRow("SELECT state FROM orders WHERE ref = $1", ref).Scan(&state)
//	if state == "" {
//		db.Exec("INSERT INTO orders (ref, state) VALUES ($1, 'new')", ref)
//	}
func (c call) noteTable(req *Request, statement words.Statement) {
	if !statement.SQL {
		return
	}
	table := engine.Text(statement.Table)
	switch statement.Verb {
	case words.Claim:
		c.State.Note(factOf(table, hasWritten), engine.True)
	case words.Read:
		req.readsBack = c.stage().fails() && c.past().Tries > 0 && c.noted(table, hasWritten)
	}
}

// noteStatement notes that a statement is part of a transaction. The key may be nil.
func (c call) noteStatement(tx *value, statement words.Statement, key *Key) {
	switch {
	case key != nil || statement.Guarded:
		c.State.Note(factOf(tx, hasGuard), engine.True)
	case statement.Adds:
		c.State.Note(factOf(tx, hasWritten), engine.True)
	}
}

// adds reports whether to commit a transaction twice does its work twice. One guarded statement makes all of it safe.
func (c call) adds(tx *value) bool { return c.noted(tx, hasWritten) && !c.noted(tx, hasGuard) }

func (c call) describeCommit(req *Request, tx *value) {
	if c.adds(tx) {
		req.Methods, req.Unsure = []string{writeMethod}, false
	}
}

// rowKey returns what makes the row of an INSERT unique, or nil. The statement's arguments are the call's last.
func (c call) rowKey(statement words.Statement) (key *Key) {
	args, _ := c.Elements(c.State, c.arg(-1))
	for _, column := range statement.Columns {
		v := engine.NewUnknown(0, engine.Hidden)
		if 0 <= column.Arg && column.Arg < len(args) {
			v = args[column.Arg].Boxed("")
		}
		found := c.columnKey(column, v)
		if found != nil && found.Sure {
			return found
		}
		key = cmp.Or(found, key)
	}
	return key
}

// columnKey returns the value of a column as a key, or nil if it does not keep a second row out. It does so if the
// column is named as a key, or if it is an id or anything random that is made before the first attempt.
func (c call) columnKey(column words.Column, v *value) *Key {
	v = c.KeyValue(c.State, v)
	key, sort := &engine.Key{Name: column.Name, Value: v, Set: c.Site}, c.keys.Field(column.Name)
	if sort == words.IsKey {
		return describeKey(key, sort)
	}
	if v.Drawn != nil && c.stage().watches() && v.Drawn.Epoch >= c.stage().Began {
		return nil // each attempt makes another
	}
	if column.Identifies || sort == words.MaybeKey || v.Has(engine.Random) {
		return describeKey(key, words.MaybeKey)
	}
	return nil
}

// Joins reports whether a call is handed an open transaction, or a struct that holds one.
func Joins(c *engine.Call) bool {
	return slices.ContainsFunc(c.Args, func(arg *value) bool { return transactionIn(c, arg) != nil })
}

// transactionIn returns the open transaction that a value is or holds, or nil.
func transactionIn(c *engine.Call, v *value) *value {
	if c.State.Fact(factOf(v, isTransaction)) != nil {
		return v
	}
	if v.Kind == engine.Pointer {
		v = c.Peek(c.State, v)
	}
	for _, f := range v.Fields {
		if c.State.Fact(factOf(f.Value, isTransaction)) != nil {
			return f.Value
		}
	}
	return nil
}

// mayGuard notes that code out of sight is handed a transaction, and so may make it safe to repeat.
func (c call) mayGuard(arg *value) {
	if tx := transactionIn(c.Call, arg); tx != nil {
		c.State.Note(factOf(tx, hasGuard), engine.True)
	}
}

var transactionSignature = &ir.Signature{Args: []ir.Type{{Kind: ir.Function}, {Kind: ir.Interface}}, Results: errorSignature.Results}

// transact runs a function of the user's in a transaction. The operation is the commit that follows it.
func (c libraryCall) transact() (out []*state) {
	policy := c.policyFor(nil, c.receiverKnobs())
	req, ctx := c.describeCall(Exchange)
	req.Made, req.Guarded = c.Site, true
	op := Op{Kind: Exchange, Name: c.readersName()}

	body := c.arg(slices.IndexFunc(c.Sig.Args, func(t ir.Type) bool { return t.Kind == ir.Function }))
	tx := engine.NewUnknown(c.Site.ID(), engine.Hidden).NotZero()
	c.begin(tx)
	for _, st := range c.as("func", transactionSignature).Apply(body, []*value{tx}) {
		err := st.Result
		failed, done := c.split([]*state{st}, isError(err))
		for _, st := range failed {
			st.Result = engine.TupleOf(engine.Zero, err)
		}
		out = append(out, failed...)
		for _, st := range done {
			commit := *req
			c.on(st).describeCommit(&commit, tx)
			try := func(st *state, ctx *value) []*state { return c.on(st).attempt(op, commit, ctx) }
			out = append(out, c.on(st).govern(policy, cmp.Or(firstSet(c.on(st).knob(policy, lib.Context)), ctx), try, false)...)
		}
	}
	return c.finish(out)
}
