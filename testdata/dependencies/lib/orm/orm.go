// Package orm tells of a failure in a field of its result.
package orm

import "database/sql"

type DB struct {
	Error error
	pool  *sql.DB
	where string
}

func (db *DB) Where(condition string) *DB { return &DB{pool: db.pool, where: condition} }

func (db *DB) Delete(table string) *DB {
	tx := &DB{pool: db.pool}
	_, tx.Error = db.pool.Exec("DELETE FROM " + table + " WHERE " + db.where)
	return tx
}

// Found is the reply to a query, which has been made by the time that it is decoded.
type Found struct{ err error }

func (db *DB) FindOne(id string) *Found { return &Found{db.pool.Ping()} }

func (f *Found) Decode(v any) error { return f.err }

// InTx repeats a transaction for ever.
func InTx(db *sql.DB, fn func(*sql.Tx) error) error {
	for {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		if fn(tx) == nil {
			return tx.Commit()
		}
	}
}
