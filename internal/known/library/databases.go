package library

// sql leaves out the package's own attempts after driver.ErrBadConn, since most drivers have sent nothing by then.
func sql() *Library {
	const handles = "{DB,Conn,Tx,Stmt,NamedStmt}"
	return &Library{
		Name:    "database/sql",
		Paths:   []string{"database/sql", "github.com/jmoiron/sqlx"},
		Service: &Service{Errors: []Error{{On: "refused", Is: "database/sql/driver.ErrBadConn"}}},
		Signs:   map[string]string{"Result Row Rows": "DB"},
		Calls: Calls{
			"{,Must}{Open,Connect}": Connect{URL: Arg(1)},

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
			handles + ".SendBatch":                          Operate{Lazy: true},
			"pgconn.SafeToRetry":                            Is("refused"),
			"pgconn.Timeout":                                Is("timeout"),
			"ErrNoRows":                                     NothingYet{},
		},
	}
}

// gorm runs a statement in the method that ends a chain, and keeps the error in a field of the result:
//
//	err := db.Where("id = ?", id).First(&order).Error
//
// Its adapter follows the chain, and tells which statements are writes.
func gorm() *Library {
	const finishers = "{Create,CreateInBatches,Save,Update,Updates,UpdateColumn,UpdateColumns,Delete,FirstOrCreate,Scan,Row,Rows}"
	return &Library{
		Name:    "gorm",
		Paths:   []string{"gorm.io/gorm", "github.com/jinzhu/gorm"},
		Fields:  map[Knob]string{Failure: "Error"},
		Service: &Service{},
		Calls: Calls{
			"DB." + finishers: Operate{Lazy: true},
			"DB.{First,Take,Last,Find,FirstOrInit,Count,Pluck}": Operate{Effect: Read, Lazy: true},
			"DB.Exec":           Operate{Effect: Statement, Lazy: true},
			"DB.Begin{,Tx}":     Operate{Effect: Begin, Lazy: true},
			"DB.Commit":         Operate{Effect: Commit, Lazy: true},
			"DB.Transaction":    Transact{},
			"ErrRecordNotFound": NothingYet{},
		},
	}
}

// redis runs a command where it is named, and keeps the error in the result. Its adapter
// tells which commands are writes, and has the pipelines, in which a command is only queued.
func redis() *Library {
	const clients = "{cmdable,Cmdable,*Client,Ring,Conn,Tx}"
	client := func(retries string) Connect {
		return Connect{Builtin: Const(4), Limit: Retries{Or{Field{Arg(0), retries}}}, URL: Field{Arg(0), "Addr"}}
	}
	return &Library{
		Name:    "go-redis",
		Paths:   []string{"github.com/redis/go-redis", "github.com/go-redis/redis"},
		Service: &Service{Set: Knobs{RetryOn: Text(network), Wait: 10 * millisecond, Factor: Const(2), Ceiling: second, Shortens: Always}},
		Signs:   map[string]string{"*Cmd": "Cmdable"},
		Calls: Calls{
			"New{,Failover,Universal}Client NewRing": client("MaxRetries"),
			"NewClusterClient":                       client("MaxRedirects"),

			clients + ".*":                          Operate{Takes: "*Cmd", Lazy: true},
			"{Pipeliner,Pipeline}.Exec":             Operate{Effect: Commit},
			"{Cmdable,*Client,Ring}.{,Tx}Pipelined": Transact{},
			"Client.With{Context,Timeout}":          Inert{},
			"internal/proto.RedisError":             NothingYet{},
		},
	}
}

// redigo names each command by a string: conn.Do("INCR", key). Its adapter reads that.
func redigo() *Library {
	return &Library{
		Name:    "redigo",
		Paths:   []string{"github.com/gomodule/redigo"},
		Service: &Service{},
		Calls: Calls{
			"redis.{Conn,ConnWith*}.Do* redis.Do{Context,WithTimeout}": Operate{},
			"redis.ErrNil": NothingYet{},
		},
	}
}
