package store

import (
	"regexp"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

func isSQL(path string) bool {
	return path == "database/sql" || path == "github.com/jmoiron/sqlx" || strings.HasPrefix(path, "github.com/jackc/pgx")
}

const preparedSort = "prepared" // a statement; its base is its text

// sends matches methods of any type: interfaces over a connection and a transaction are common.
var sends = regexp.MustCompile(`^(Must|Named)?(Exec|Query|QueryRow|Get|Select)x?(Context)?$`)

// prepare runs the call that makes a prepared statement.
func prepare(c *engine.Call) ([]*value, bool) {
	query, _ := argument(c, ir.String)
	if query == nil || len(c.Sig.Results) != 2 || !strings.HasSuffix(c.Sig.Results[0].Name, "Stmt") {
		return nil, false
	}
	return []*value{{Kind: engine.Thing, ID: query.ID, Str: preparedSort, Base: query, Taint: c.Args[0].Taint}, engine.Zero}, true
}

// statement recognises a call that sends SQL, or that begins or ends a transaction.
func statement(c *engine.Call) (Op, bool) {
	if len(c.Args) == 0 {
		return Op{}, false
	}
	if verb, ok := transaction(c); ok {
		return Op{Verb: verb, Medium: SQL}, true
	}
	if !sends.MatchString(ir.Last(c.Name)) {
		return Op{}, false
	}
	query, at := argument(c, ir.String)
	if prepared := thingAt(c.Args[0], preparedSort); prepared != nil {
		query = prepared.Base
	}
	var sql words.Statement
	if query != nil {
		sql = words.ParseStatement(query.Text())
	}
	if path, _ := ir.Split(c.Name); !sql.SQL && !isSQL(path) {
		return Op{}, false
	}
	op := Op{Verb: sql.Verb, Medium: SQL, Table: sql.Table, Args: c.Args[at:], TTL: float64(sql.Interval), Literals: sql.Literals, LocksRows: sql.LocksRows}
	op.Context, _ = argument(c, ir.Context)
	op.Results = func(o Outcome) []*value { return sqlResults(c, sql, o) }
	return op, true
}

func transaction(c *engine.Call) (words.Verb, bool) {
	switch method := ir.Last(c.Name); {
	case strings.Contains(method, "Begin") && len(c.Sig.Results) > 0 && IsTx(c.Sig.Results[0]):
		return words.Begin, true
	case method == "Commit" && IsTx(c.TypeOf(0)):
		return words.Commit, true
	case method == "Rollback":
		return words.Rollback, true
	}
	return 0, false
}

// IsTx reports whether a type is that of a transaction.
func IsTx(t ir.Type) bool {
	return strings.HasSuffix(t.Name, ".Tx") || strings.HasSuffix(t.Name, "Transaction") && t.Kind == ir.Interface
}

func sqlResults(c *engine.Call, sql words.Statement, o Outcome) []*value {
	if len(c.Sig.Results) == 0 {
		return nil
	}
	first := c.Sig.Results[0]
	rows, cell, err := engine.True, unknown(c, replyCell), engine.Zero
	switch verb := sql.Verb; {
	case verb == words.Read && sql.Counts:
		cell = engine.Boolean(o == Present)
	case verb == words.Claim && o == Present && !sql.Tolerates:
		o = Failed // the key is taken to be unique
	case verb == words.Read && o == Absent, verb == words.Claim && o == Present:
		rows, cell = engine.Zero, engine.Zero
		if strings.HasSuffix(first.Name, "Row") || strings.HasPrefix(ir.Last(c.Name), "Get") {
			err = noRows(first)
		}
	}
	reply := newReply(c, o, rows, cell, err)
	switch {
	case first.Kind == ir.Error: // it scans into its argument
		if target, _ := argument(c, ir.Interface); target != nil {
			fill(c, target, reply.Own(replyCell))
		}
		return []*value{reply.Own(replyErr)}
	case c.Sig.Fallible():
		return []*value{reply, reply.Own(replyErr)}
	}
	return []*value{reply}
}

// noRows returns the error of the driver that a row comes from.
func noRows(row ir.Type) *value {
	path, _ := ir.Split(row.Name)
	if !strings.Contains(path, "pgx") {
		path = "database/sql"
	}
	return engine.Sentinel(ir.Qualify(path, "ErrNoRows"))
}
