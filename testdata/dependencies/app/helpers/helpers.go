// Package helpers hands callbacks to dependencies that repeat them.
package helpers

import (
	"database/sql"
	"net"

	"example.com/lib/legacy"
	"example.com/lib/orm"
)

func ThroughAnAlias(addr string) error {
	return legacy.Forever(func() error { // want `unboundedloop` `fixeddelay`
		_, err := net.Dial("tcp", addr)
		return err
	})
}

func GivenAnArgument(db *sql.DB) error {
	return orm.InTx(db, func(tx *sql.Tx) error { // want `unboundedloop` `fixeddelay`
		_, err := tx.Exec("DELETE FROM carts")
		return err
	})
}
