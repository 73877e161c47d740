package known

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// gorm builds a statement by a chain of calls, each of which returns a *gorm.DB:
//
//	db.WithContext(ctx).Model(&order).Clauses(clause.OnConflict{DoNothing: true}).Create(&order)
//
// A path notes these facts of such a result, and each call passes them on.
const (
	chainContext = "context"
	chainClauses = "clauses" // it has a clause that may keep a second row out
	chainWhere   = "where"   // the conditions so far, as text
)

func gormAdapter() adapter {
	const chained = "DB.{WithContext,Session,Debug,Unscoped,Model,Table,Select,Omit,Distinct,Where,Not,Or,Joins,InnerJoins," +
		"Preload,Group,Having,Order,Limit,Offset,Attrs,Assign,Raw,Clauses,Scopes,Set}"
	return adapter{
		calls: libraryFuncs{chained: computes(extendChain), "Expr": computes(gormExpr)},
		prepare: func(c libraryCall, policy *value) {
			if ctx := c.State.Fact(factOf(c.arg(0), chainContext)); ctx != nil {
				c.set(policy, lib.Context, ctx)
			}
		},
		describe: describeGorm,
	}
}

// extendChain returns the next *gorm.DB of a chain. It depends on all that the chain was given, but for its context.
func extendChain(c libraryCall) *value {
	db := c.arg(0)
	next := c.Digest(c.State, c.Name, append(c.inputs(), db)...).Tainted(engine.Hidden).NotZero()
	c.State.Note(factOf(next, madeOn), c.sessionOf(db))
	for _, what := range []string{chainContext, chainClauses, chainWhere, preparedText} {
		c.State.Note(factOf(next, what), c.State.Fact(factOf(db, what)))
	}
	switch ir.Last(c.Name) {
	case "WithContext":
		c.State.Note(factOf(next, chainContext), c.arg(1))
	case "Clauses", "Scopes", "Set":
		c.State.Note(factOf(next, chainClauses), engine.True)
	case "Where":
		c.State.Note(factOf(next, chainWhere), engine.Text(gormConditions(c)+" "+c.arg(1).Text()))
	case "Raw":
		c.State.Note(factOf(next, preparedText), c.arg(1))
	}
	return next
}

// gormConditions returns the text of the conditions in the chain that is the receiver.
func gormConditions(c libraryCall) string {
	return cmp.Or(c.State.Fact(factOf(c.arg(0), chainWhere)), engine.Zero).Text()
}

// describeGorm tells what it does to run the statement of a chain twice.
func describeGorm(c libraryCall, _ *value, op *Op) {
	switch ir.Last(c.Name) {
	case "Create", "CreateInBatches", "Save":
		statement, key := gormInsert(c, c.arg(1))
		c.describeStatement(op, statement, key)
	case "Update", "UpdateColumn":
		c.describeStatement(op, gormUpdate(c, gormAssignment(c, c.arg(1).Text(), c.arg(2))), nil)
	case "Updates", "UpdateColumns":
		var assignments []string
		for _, f := range c.pointee(c.arg(1)).Fields {
			assignments = append(assignments, gormAssignment(c, bareName(f), f.Value))
		}
		c.describeStatement(op, gormUpdate(c, strings.Join(assignments, ", ")), nil)
	case "Scan", "Row", "Rows":
		statement, key := c.statement()
		c.describeStatement(op, statement, key)
	}
}

// gormInsert describes the INSERT of a row, or of a list of rows. It adds another row each time only if all the
// fields are in sight, and none of them is an id that keeps the second row out. The key that it returns may be nil.
func gormInsert(c libraryCall, rows *value) (words.Statement, *Key) {
	if c.noted(c.arg(0), chainClauses) || expectsDuplicate(c) {
		return words.Statement{Known: true, Guarded: true}, nil
	}
	row := c.pointee(rows.Boxed(""))
	if list, _ := c.Elements(c.State, row); len(list) > 0 {
		row = c.pointee(list[0])
	}
	if !engine.Closed(row) || hasBeforeCreate(c, rows) {
		return words.Statement{Guarded: true}, nil
	}
	return words.Statement{Known: true, Adds: true}, gormRowKey(c, row)
}

// gormRowKey returns the field that makes a row unique, or nil.
func gormRowKey(c libraryCall, row *value) (key *Key) {
	for _, f := range row.Fields {
		switch name := bareName(f); {
		case f.Value.IsZero():
		case name == "Model":
			key = cmp.Or(key, gormRowKey(c, f.Value)) // gorm.Model is embedded, and has the ID
		default:
			key = cmp.Or(key, c.columnKey(words.Column{Name: name, Identifies: words.NamesRow(name)}, f.Value))
		}
	}
	return key
}

// hasBeforeCreate reports whether the type of a row has a hook, which mostly gives it an id.
func hasBeforeCreate(c libraryCall, row *value) bool {
	_, has := c.Method(row.Type, "BeforeCreate")
	return has == engine.Yes
}

// expectsDuplicate reports whether a function on the way to a call names gorm.ErrDuplicatedKey, and so relies on a unique index.
func expectsDuplicate(c libraryCall) bool {
	duplicate := ir.Const{Global: c.qualify("ErrDuplicatedKey")}
	return c.Site.Innermost(func(s *engine.Site) bool { return slices.Contains(s.Func.Consts, duplicate) }) != nil
}

// gormAssignment spells one assignment of an UPDATE. Its value may be an expression: gorm.Expr("stock - ?", n).
func gormAssignment(c libraryCall, column string, v *value) string {
	if sql := c.State.Fact(factOf(v, preparedText)); sql != nil {
		return column + " = " + sql.Text()
	}
	return column + " = ?"
}

func gormUpdate(c libraryCall, assignments string) words.Statement {
	return words.ParseStatement("UPDATE t SET " + assignments + " WHERE true" + gormConditions(c) + ";")
}

// gormExpr is gorm.Expr(sql, args...).
func gormExpr(c libraryCall) *value {
	expr := c.summary().NotZero()
	c.State.Note(factOf(expr, preparedText), c.arg(0))
	return expr
}
