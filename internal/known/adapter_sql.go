package known

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func sqlAdapter() adapter { return adapter{errors: badConnErrors} }

// badConnErrors tells when driver.ErrBadConn comes. A driver should return it only if
// nothing was sent, but lib/pq does so for any EOF, even after the server has committed.
func badConnErrors(c libraryCall) []lib.Error {
	if !usesPQ(c) {
		return c.row.Service.Errors
	}
	return []lib.Error{{On: "refused reset", Is: "database/sql/driver.ErrBadConn"}}
}

// usesPQ reports whether the package being analysed opens a database by the name of lib/pq's driver.
func usesPQ(c libraryCall) bool {
	users := c.Program.Home().Users
	openers := slices.Concat(users["database/sql.Open"], users["github.com/jmoiron/sqlx.Open"], users["github.com/jmoiron/sqlx.Connect"])
	return slices.ContainsFunc(openers, func(fn *ir.Func) bool { return slices.Contains(fn.Consts, ir.Const{Str: "postgres"}) })
}

// pgxAdapter has the batches of pgx. A batch runs as one transaction, unless it is sent within another.
func pgxAdapter() adapter {
	return adapter{
		calls: libraryFuncs{"Batch.Queue": computes(func(c libraryCall) *value {
			statement, key := c.statement()
			c.noteStatement(c.arg(0), statement, key)
			return c.summary().NotZero()
		})},
		describe: func(c libraryCall, _ *value, op *Op) {
			if batch := c.arg(-1); ir.Last(c.Name) == "SendBatch" {
				c.describeStatement(op, words.Statement{Adds: c.adds(batch), Guarded: c.noted(batch, hasGuard)}, nil)
			}
		},
	}
}
