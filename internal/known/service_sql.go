package known

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A path notes these facts of a transaction or of a prepared statement.
const (
	isTransaction = "transaction"
	hasWritten    = "written"  // it has run a statement that is not idempotent
	hasGuard      = "guarded"  // it has run one that fails, or changes nothing, the second time
	isPrepared    = "prepared" // the statement's text, and what it was prepared on
)

func factOf(handle *value, what string) uint64 { return engine.HashText(handle.ID, what) }

// describeStatement tells a request what its SQL does. It reports whether the operation is a step of a transaction, which a failure undoes.
func (c libraryCall) describeStatement(req *Request, effect lib.Effect) (step bool) {
	switch effect {
	case lib.Begin, lib.Prepare:
		return true
	case lib.Commit:
		c.describeCommit(req, c.Args[0])
		return false
	case lib.Statement:
	default:
		return false
	}

	handle, text := c.Args[0], c.statementText()
	if prepared := c.State.Fact(factOf(handle, isPrepared)); prepared != nil {
		text, handle = prepared.Parts[0], prepared.Parts[1]
	}
	statement := words.ParseStatement(text.Text())
	args, known := c.Elements(c.State, c.Args[len(c.Args)-1])
	key := c.rowKey(statement, args, known)
	if ir.Last(c.Sig.Args[0].Name) == "Tx" || c.State.Fact(factOf(handle, isTransaction)) != nil {
		if key != nil || statement.Guarded {
			c.State.Note(factOf(handle, hasGuard), engine.True)
		} else if statement.Adds {
			c.State.Note(factOf(handle, hasWritten), engine.True)
		}
		req.Methods, req.Key = nil, nil
		return true
	}
	req.Key, req.Unsure = key, !statement.Adds
	if req.Methods = nil; statement.Adds || key != nil {
		req.Methods = []string{writeMethod}
	} else if statement.Known {
		req.Methods = []string{readMethod}
	}
	return false
}

func (c call) describeCommit(req *Request, tx *value) {
	if c.State.Fact(factOf(tx, hasWritten)) != nil && c.State.Fact(factOf(tx, hasGuard)) == nil {
		req.Methods, req.Unsure = []string{writeMethod}, false
	}
}

func (c call) statementText() *value {
	if i := slices.IndexFunc(c.Sig.Args, func(t ir.Type) bool { return t.Kind == ir.String }); i >= 0 {
		return c.Args[i]
	}
	return engine.Derive("statement")
}

// rowKey returns what makes the row of an INSERT unique, or nil: a column for a key,
// an id that is not made anew for each attempt, or anything random that is made before the first.
func (c call) rowKey(statement words.Statement, args []*value, known bool) (key *Key) {
	for _, column := range statement.Columns {
		v := engine.NewUnknown(0, engine.Hidden)
		if known && 0 <= column.Arg && column.Arg < len(args) {
			v = c.KeyValue(c.State, args[column.Arg].Boxed(""))
		}
		k, sort := &engine.Key{Name: column.Name, Value: v, Set: c.Site}, c.keys.Field(column.Name)
		fresh := v.Drawn != nil && c.stage().watches() && v.Drawn.Epoch >= c.stage().Began
		switch {
		case sort == words.IsKey:
			return describeKey(k, sort)
		case !fresh && (column.Identifies || sort == words.MaybeKey || v.Has(engine.Random)):
			key = describeKey(k, words.MaybeKey)
		}
	}
	return key
}

// noteHandle notes what the result of an operation stands for, given the answer that it derives from.
func (c libraryCall) noteHandle(effect lib.Effect, answer *value) {
	handle := c.unknownResults(answer)[0]
	switch effect {
	case lib.Begin:
		c.begin(handle)
	case lib.Prepare:
		c.State.Note(factOf(handle, isPrepared), engine.TupleOf(c.statementText(), c.Args[0]))
	}
}

func (c call) begin(tx *value) {
	c.State.Note(factOf(tx, isTransaction), engine.True)
	c.State.Note(factOf(tx, hasWritten), nil)
	c.State.Note(factOf(tx, hasGuard), nil)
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

var transactionSignature = &ir.Signature{Args: []ir.Type{{Kind: ir.Function}, {Kind: ir.Interface}}, Results: []ir.Type{{Kind: ir.Error}}}

// transact runs a function in a transaction. The operation is the commit.
func (c libraryCall) transact() (out []*state) {
	tx := engine.NewUnknown(c.Site.ID(), engine.Hidden).NotZero()
	req, ctx, _ := c.describeCall(Exchange)
	req.Made, req.Guarded = c.Site, true
	c.begin(tx)
	for _, st := range c.as("func", transactionSignature).Apply(c.Args[len(c.Args)-1], []*value{tx}) {
		failed, done := c.split([]*state{st}, isError(st.Result))
		out = append(out, failed...)
		for _, st := range done {
			commit := *req
			c.on(st).describeCommit(&commit, tx)
			out = append(out, c.finish(c.on(st).attempt(Op{Kind: Exchange, Name: ShortName(c.Name)}, commit, ctx))...)
		}
	}
	return out
}
