//go:build linux

package servers

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver
	"github.com/stretchr/testify/require"
)

// nobody is the user and group that PostgreSQL and PgBouncer run as in place of root, which they refuse.
const nobody = 65534

// unprivileged returns a directory, and the user who owns it if that is not this one.
func unprivileged(tb testing.TB) (dir string, user *syscall.Credential) {
	dir, err := os.MkdirTemp("", "postgres") // another user could not reach tb.TempDir
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, os.RemoveAll(dir)) })
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		require.NoError(tb, os.Chown(dir, nobody, nobody))
	}
	return dir, user
}

// Postgres starts an empty PostgreSQL.
func Postgres(tb testing.TB) (*Process, *sql.DB) {
	debian, err := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	require.NoError(tb, err)
	initdb, err := filepath.EvalSymlinks(find(tb, "postgresql", append(debian, "initdb")...))
	require.NoError(tb, err)

	dir, user := unprivileged(tb)
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(initdb), program), append(args, "-D", dir)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: user}
		return cmd
	}
	output, err := command("initdb", "--username=postgres", "--auth=trust", "--no-locale", "--encoding=UTF8", "--no-sync").CombinedOutput()
	require.NoError(tb, err, "%s", output)

	addr := FreeAddr(tb)
	host, port, err := net.SplitHostPort(addr)
	require.NoError(tb, err)
	db, err := OpenPostgres(addr)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	return start(&Process{
		Addr: addr,
		tb:   tb,
		kill: syscall.SIGQUIT,
		// With fsync off, commits still outlive the server, though not the machine.
		command: func() *exec.Cmd { return command("postgres", "-h", host, "-p", port, "-k", "", "-F") },
		ready:   func() error { return db.PingContext(tb.Context()) },
	}), db
}

// OpenPostgres returns a pool for the server that [Postgres] started at addr.
// The settings, such as "search_path=shop", go into the URL's query.
func OpenPostgres(addr string, settings ...string) (*sql.DB, error) {
	db, err := sql.Open("pgx", "postgres://postgres@"+addr+"/postgres?sslmode=disable&connect_timeout=10&"+strings.Join(settings, "&"))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(40)
	db.SetMaxIdleConns(40)
	return db, nil
}

// PgBouncer starts a pooler before a PostgreSQL, which hands each transaction any
// of a few connections. The pool that it returns uses pgx's simple protocol.
func PgBouncer(tb testing.TB, postgres *Process) *sql.DB {
	program, addr := find(tb, "pgbouncer", "pgbouncer", "/usr/sbin/pgbouncer"), FreeAddr(tb)
	dir, user := unprivileged(tb)
	const settings = `[databases]
postgres = host=127.0.0.1 port=%s user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
`
	port := func(addr string) string { return strings.TrimPrefix(addr, "127.0.0.1:") }
	file := filepath.Join(dir, "pgbouncer.ini")
	require.NoError(tb, os.WriteFile(file, fmt.Appendf(nil, settings, port(postgres.Addr), port(addr)), 0o644))
	Start(tb, addr, func() *exec.Cmd {
		cmd := exec.Command(program, file)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: user}
		return cmd
	})
	db, err := OpenPostgres(addr, "default_query_exec_mode=simple_protocol")
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	return db
}
