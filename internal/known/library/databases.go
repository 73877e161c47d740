package library

import (
	"strings"

	"github.com/retrylint/retrylint/internal/known/words"
)

// sql leaves out the package's own attempts after driver.ErrBadConn, since nothing was sent by then.
func sql() *Library {
	const handles = "{DB,Conn,Tx,Stmt,NamedStmt}"
	return &Library{
		Name:    "database/sql",
		Paths:   []string{"database/sql", "github.com/jmoiron/sqlx"},
		Service: &Service{Errors: []Error{{On: "refused", Is: "database/sql/driver.ErrBadConn"}}},
		Signs:   map[string]string{"Result Row Rows": "DB"},
		Calls: Calls{
			handles + ".{Exec,Query,QueryRow,Queryx,QueryRowx,NamedExec,NamedQuery,Get,Select}{,Context}": Operate{Effect: Statement, Lazy: true},
			handles + ".Prepare{,x,Named}{,Context}":                                                      Operate{Effect: Prepare},
			handles + ".Begin{,x,Tx,Txx}":                                                                 Operate{Effect: Begin},
			"Tx.Commit":                                                                                   Operate{Effect: Commit},
			"ErrNoRows":                                                                                   NothingYet{},
		},
	}
}

func pgx() *Library {
	const handles = "{Conn,Tx,pgxpool.Pool,pgxpool.Conn,pgxpool.Tx}"
	return &Library{
		Name:    "pgx",
		Paths:   []string{"github.com/jackc/pgx"},
		Service: &Service{},
		Signs:   map[string]string{"pgconn.CommandTag Row Rows": "Conn"},
		Calls: Calls{
			handles + ".{Exec,Query,QueryRow}":              Operate{Effect: Statement, Lazy: true},
			handles + ".Begin{,Tx}":                         Operate{Effect: Begin},
			"{Tx,pgxpool.Tx}.Commit":                        Operate{Effect: Commit},
			"Begin{,Tx}Func " + handles + ".Begin{,Tx}Func": Transact{},
			"pgconn.SafeToRetry":                            Is("refused"),
			"pgconn.Timeout":                                Is("timeout"),
			"ErrNoRows":                                     NothingYet{},
		},
	}
}

// redis runs a command where it is named, and keeps the error in the result. In a pipeline it only queues one.
func redis() *Library {
	const clients = "{cmdable,Cmdable,*Client,Ring,Conn,Tx}"
	adds := "{" + strings.Join(words.AddingCommands(), ",") + "}"
	return &Library{
		Name:    "go-redis",
		Paths:   []string{"github.com/redis/go-redis", "github.com/go-redis/redis"},
		Service: &Service{Set: Knobs{RetryOn: Text(network), Wait: 10 * millisecond, Factor: Const(2), Ceiling: second, Shortens: Always}},
		Signs:   map[string]string{"*Cmd": "Cmdable"},
		Calls: Calls{
			"New{,Failover,Universal}Client": Connect{
				Builtin: Const(4), Limit: Retries{Or{Field{Arg(0), "MaxRetries"}}}, URL: Field{Arg(0), "Addr"},
			},
			clients + "." + adds:                    Operate{Effect: Write, Takes: "*Cmd", Lazy: true},
			clients + ".Do":                         Operate{Effect: Command, Lazy: true},
			clients + ".XAdd":                       Operate{Effect: Write, Lazy: true, Set: Knobs{Extras: Except{Field{last, "ID"}, "*"}}},
			"{Pipeliner,Pipeline}." + adds:          Queue{},
			"{Pipeliner,Pipeline}.Exec":             Operate{Effect: Commit},
			"{Cmdable,*Client,Ring}.{,Tx}Pipelined": Transact{},
			clients + ".*":                          Operate{Takes: "*Cmd", Lazy: true},
			"Client.With{Context,Timeout}":          Inert{},
			"internal/proto.RedisError":             NothingYet{},
		},
	}
}
