package store

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

func isSQL(path string) bool {
	return path == "database/sql" || path == "github.com/jmoiron/sqlx" || strings.HasPrefix(path, "github.com/jackc/pgx")
}

const (
	preparedSort = "prepared" // a statement; its base is its text
	tableName    = "\\s+[\"`]?([\\w.\\x00]+)"
)

var (
	// Any type may have these methods: interfaces over a connection and a transaction are common.
	sends = regexp.MustCompile(`^(Must|Named)?(Exec|Query|QueryRow|Get|Select)x?(Context)?$`)

	comments   = regexp.MustCompile(`(?m)--.*$`)
	statements = []struct {
		verb Verb
		text *regexp.Regexp
	}{
		{Lock, regexp.MustCompile(`^select\b.*(advisory\w*_lock|get_lock)()|^lock table()`)},
		{Opaque, regexp.MustCompile(`^with\b()|^select\b.*\bfor update()|^insert\b.*\bdo update\b.*\breturning()`)},
		{Read, regexp.MustCompile(`^select\b.*?\bfrom` + tableName)},
		{Claim, regexp.MustCompile(`^(?:insert|replace)\b.*?\binto` + tableName + `|^update` + tableName)},
		{Delete, regexp.MustCompile(`^delete from` + tableName)},
	}
	counts    = regexp.MustCompile(`^select (exists|count)\b`)
	tolerates = regexp.MustCompile(`^update|^replace|^insert (or|ignore)\b|\bon (conflict|duplicate)\b|\bnot exists\b`)
	literal   = regexp.MustCompile(`(= ?)?'([^']+)'`)
	interval  = regexp.MustCompile(`interval '?(\d+) ?(second|minute)`)
)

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
	op, sql := Op{Medium: SQL, Args: c.Args[at:]}, ""
	if query != nil {
		sql = strings.Join(strings.Fields(comments.ReplaceAllString(strings.ToLower(query.Text()), "")), " ")
	}
	op.Context, _ = argument(c, ir.Context)
	path, _ := ir.Split(c.Name)
	if !op.parse(sql) && !isSQL(path) {
		return Op{}, false
	}
	op.Results = func(o Outcome) []*value { return sqlResults(c, op.Verb, sql, o) }
	return op, true
}

// parse fills in what the text of a statement shows, and reports whether it is SQL.
func (op *Op) parse(sql string) bool {
	if m := interval.FindStringSubmatch(sql); m != nil {
		n, _ := strconv.ParseFloat(m[1], 64) // it is digits
		op.TTL = n * float64(map[string]time.Duration{"second": time.Second, "minute": time.Minute}[m[2]])
	}
	for _, s := range statements {
		if m := s.text.FindStringSubmatch(sql); m != nil {
			op.Verb, op.Table = s.verb, cmp.Or(m[1:]...)
			for _, m := range literal.FindAllStringSubmatch(sql, -1) {
				if op.Verb != Read || m[1] != "" && !strings.Contains(sql, "!"+m[0]) {
					op.Literals = append(op.Literals, m[2])
				}
			}
			return true
		}
	}
	return false
}

func transaction(c *engine.Call) (Verb, bool) {
	switch method := ir.Last(c.Name); {
	case strings.Contains(method, "Begin") && len(c.Sig.Results) > 0 && IsTx(c.Sig.Results[0]):
		return Begin, true
	case method == "Commit" && IsTx(c.TypeOf(0)):
		return Commit, true
	case method == "Rollback":
		return Rollback, true
	}
	return 0, false
}

// IsTx reports whether a type is that of a transaction.
func IsTx(t ir.Type) bool {
	return strings.HasSuffix(t.Name, ".Tx") || strings.HasSuffix(t.Name, "Transaction") && t.Kind == ir.Interface
}

func sqlResults(c *engine.Call, verb Verb, sql string, o Outcome) []*value {
	if len(c.Sig.Results) == 0 {
		return nil
	}
	first := c.Sig.Results[0]
	rows, cell, err := engine.True, unknown(c, replyCell), engine.Zero
	switch {
	case verb == Read && counts.MatchString(sql):
		cell = engine.Boolean(o == Present)
	case verb == Claim && o == Present && !tolerates.MatchString(sql):
		o = Failed // the key is taken to be unique
	case verb == Read && o == Absent, verb == Claim && o == Present:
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
