package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

const (
	gormPath = "gorm.io/gorm"
	gormDB   = gormPath + ".DB"

	// A query is a thing that is built by a chain of calls. Its parts are their arguments.
	querySort    = "query"
	queryTable   = "table"
	queryContext = "context"
	queryClauses = "clauses"
)

// finishers are the methods that end a chain, and send it.
var finishers = map[string]words.Verb{
	"First": words.Read, "Take": words.Read, "Last": words.Read, "Find": words.Read, "Count": words.Read,
	"Create": words.Claim, "Save": words.Write, "Update": words.Write, "Updates": words.Write, "UpdateColumn": words.Write, "Delete": words.Delete,
	"FirstOrCreate": words.Opaque, "Exec": words.Opaque, "Scan": words.Opaque, "Pluck": words.Opaque,
	"Begin": words.Begin, "Commit": words.Commit, "Rollback": words.Rollback,
}

// extend returns the query that a call's receiver stands for, with the call's arguments added.
func extend(c *engine.Call) *value {
	query := &value{Kind: engine.Thing, ID: c.Site.ID(), Str: querySort, Taint: c.Args[0].Taint}
	if before := thingAt(c.Args[0], querySort); before != nil {
		query.Parts, query.Fields = before.Parts, slices.Clip(before.Fields)
	}
	query.Parts = slices.Concat(query.Parts, c.Args[1:])
	return query
}

func chain(c *engine.Call) ([]*value, bool) {
	method := ir.Last(c.Name)
	if _, ends := finishers[method]; ends || len(c.Sig.Results) != 1 || c.Sig.Results[0].Name != "*"+gormDB {
		return nil, false
	}
	query := extend(c)
	note := func(name string, v *value) { query.Fields = append(query.Fields, engine.Field{Name: name, Value: v}) }
	switch method {
	case "Table":
		note(queryTable, c.Args[1])
	case "Model":
		note(queryTable, engine.Text(modelName(c.Args[1])))
	case "WithContext":
		note(queryContext, c.Args[1])
	case "Clauses":
		note(queryClauses, engine.True)
	}
	return []*value{query}, true
}

func modelName(model *value) string { return strings.ToLower(ir.Last(model.Type)) }

func gorm(c *engine.Call) (Op, bool) {
	method := ir.Last(c.Name)
	verb, ok := finishers[method]
	if !ok || !strings.HasPrefix(c.Name, gormDB+".") {
		return Op{}, false
	}
	query := extend(c)
	op := Op{Verb: verb, Medium: SQL, Args: query.Parts, Context: query.Own(queryContext)}
	if table := query.Own(queryTable); table != nil {
		op.Table = table.Text()
	}
	if len(c.Args) > 1 {
		op.Table = cmp.Or(op.Table, modelName(c.Args[1]))
	}
	if verb == words.Read && query.Own(queryClauses) != nil {
		op.Verb = words.Opaque // it may lock
	}
	op.Results = func(o Outcome) []*value {
		rows, err := engine.Boolean((o == Present) == (verb == words.Read)), engine.Zero
		switch {
		case o == Failed, o == Present && verb == words.Claim && query.Own(queryClauses) == nil:
			err = unknown(c, replyErr).NotZero()
		case o == Done:
			rows = unknown(c, replyData)
		case o == Absent && verb == words.Read && method != "Find" && method != "Count":
			err = engine.Sentinel(gormPath + ".ErrRecordNotFound")
		}
		if verb == words.Read && o != Absent {
			fill(c, c.Args[1], unknown(c, replyCell))
		}
		return []*value{{
			Kind: engine.Thing, ID: engine.Hash(c.Site.ID(), uint64(o)),
			Fields: []engine.Field{{Name: gormDB + ".Error", Value: err}, {Name: gormDB + ".RowsAffected", Value: rows}},
		}}
	}
	return op, true
}
