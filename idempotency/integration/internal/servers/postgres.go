//go:build linux

package servers

import (
	"database/sql"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver
	"github.com/stretchr/testify/require"
)

// nobody is the user and group that PostgreSQL runs as in place of root, which it refuses.
const nobody = 65534

// Postgres starts an empty PostgreSQL.
func Postgres(tb testing.TB) (*Process, *sql.DB) {
	debian, err := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	require.NoError(tb, err)
	initdb, err := filepath.EvalSymlinks(find(tb, "postgresql", append(debian, "initdb")...))
	require.NoError(tb, err)

	dir, err := os.MkdirTemp("", "postgres") // another user could not reach tb.TempDir
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, os.RemoveAll(dir)) })
	var user *syscall.Credential
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		require.NoError(tb, os.Chown(dir, nobody, nobody))
	}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(initdb), program), append(args, "-D", dir)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: user}
		return cmd
	}
	output, err := command("initdb", "--username=postgres", "--auth=trust", "--no-locale", "--no-sync").CombinedOutput()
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
func OpenPostgres(addr string) (*sql.DB, error) {
	db, err := sql.Open("pgx", "postgres://postgres@"+addr+"/postgres?sslmode=disable&connect_timeout=10")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(40)
	db.SetMaxIdleConns(40)
	return db, nil
}
