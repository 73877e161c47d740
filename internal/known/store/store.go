// Package store knows where servers keep their idempotency keys: sync.Map, golang-lru, go-redis, SQL and gorm.
// It tells what a call does to an entry, and what the call returns if the entry is there or not.
package store

import (
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

type value = engine.Value

// A Medium is a kind of store.
type Medium uint8

// The media.
const (
	Memory Medium = iota
	Redis
	SQL
)

// An Outcome is how an operation ends.
type Outcome uint8

// The outcomes.
const (
	Absent  Outcome = iota // the entry was not there
	Present                // it was
	Done                   // the operation succeeded, and its results are not known
	Failed
)

// An Op is a call of a store.
type Op struct {
	Verb     words.Verb
	Medium   Medium
	Table    string   // of SQL
	Name     *value   // the text that names the entry; nil for a row
	Args     []*value // those that may hold a key
	Value    *value   // that is written to memory
	Context  *value   // that can cancel it, or nil
	TTL      float64  // in nanoseconds; 0 if no limit is seen
	Queued   bool     // it waits in a pipeline, and is sent under the context of a later Flush
	Literals []string // the texts that SQL writes or, if it reads, asks a column to equal
	// LocksRows says that it holds the rows that it reads until its transaction ends.
	LocksRows bool
	// Results returns those of the call.
	Results func(Outcome) []*value
}

// Owns reports whether a function belongs to a store's client, whose code is not to be read.
func Owns(function string) bool {
	path, _ := ir.Split(function)
	return inMemory(function) || isRedis(path) || isSQL(path) || path == gormPath
}

// Of returns the operation that a call is, if it is one.
func Of(c *engine.Call) (Op, bool) {
	switch path, _ := ir.Split(c.Name); {
	case inMemory(c.Name):
		return memory(c)
	case isRedis(path):
		return redis(c, path)
	case path == gormPath:
		return gorm(c)
	}
	return statement(c)
}

func unknown(c *engine.Call, role string) *value {
	return engine.NewUnknown(engine.HashText(c.Site.ID(), role), engine.Hidden)
}

// A reply is a thing that a client returns for its caller to take apart: a command, a row or a result.
const (
	replySort = "reply"
	replyData = "data"  // the value of a command, or how many rows there are
	replyCell = "cell"  // what a row is scanned into
	replyErr  = "error" // the error that comes with either
)

func newReply(c *engine.Call, o Outcome, data, cell, err *value) *value {
	switch o {
	case Done:
		data, cell, err = unknown(c, replyData), unknown(c, replyCell), engine.Zero
	case Failed:
		data, cell, err = engine.Zero, engine.Zero, unknown(c, replyErr).NotZero()
	}
	return &value{
		Kind: engine.Thing, ID: engine.Hash(c.Site.ID(), uint64(o)), Str: replySort,
		Fields: []engine.Field{{Name: replyData, Value: data}, {Name: replyCell, Value: cell}, {Name: replyErr, Value: err}},
	}
}

// thingAt returns the thing of a sort that a value is or points into, or nil.
func thingAt(v *value, sort string) *value {
	for _, v := range v.Alts() {
		if v.Kind == engine.Pointer && v.Base != nil {
			v = v.Base
		}
		if v.Kind == engine.Thing && v.Str == sort {
			return v
		}
	}
	return nil
}

// IsReply reports whether a value is what a store has returned, yet to be taken apart.
func IsReply(v *value) bool { return thingAt(v, replySort) != nil }

// Local runs a call that reaches no store: it prepares an operation, or takes a reply apart. It reports whether the call is such.
func Local(c *engine.Call) ([]*value, bool) {
	if len(c.Args) == 0 {
		return nil, false
	}
	if reply := thingAt(c.Args[0], replySort); reply != nil {
		return collect(c, reply), true
	}
	if path, _ := ir.Split(c.Name); path == gormPath {
		return chain(c)
	}
	return prepare(c)
}

func collect(c *engine.Call, reply *value) []*value {
	results := make([]*value, len(c.Sig.Results))
	for i := range results {
		results[i] = unknown(c, strconv.Itoa(i))
	}
	if len(results) == 0 {
		return nil
	}
	results[0] = reply.Own(replyData)
	if c.Sig.Fallible() {
		results[len(results)-1] = reply.Own(replyErr)
	}
	switch method := ir.Last(c.Name); {
	case method == "Next" && !results[0].IsZero():
		results[0] = c.Fresh(c.Site, engine.Hidden)
	case strings.HasSuffix(method, "Scan"):
		for _, target := range c.Args[1:] {
			fill(c, target, reply.Own(replyCell))
		}
	}
	return results
}

// fill writes a cell through a pointer, or through each in a list of them.
func fill(c *engine.Call, target, cell *value) {
	targets, _ := c.Elements(c.State, target)
	if len(targets) == 0 {
		targets = []*value{target}
	}
	for i, p := range targets {
		if p.Kind == engine.Pointer && cell.Kind == engine.Constant {
			c.Store(c.State, p, cell)
		} else if p.Kind == engine.Pointer {
			c.Store(c.State, p, cell.Part(strconv.Itoa(i)))
		}
	}
}

// argument returns the first of a call's arguments that is of a kind, and its index, or nil.
func argument(c *engine.Call, k ir.Kind) (*value, int) {
	for i, arg := range c.Args {
		if c.TypeOf(i).Kind == k {
			return arg, i
		}
	}
	return nil, 0
}
