//go:build linux

package servers

import (
	"net"
	"os/exec"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Redis starts an empty Redis that keeps each write through a crash, unless
// the flags overrule that. Its client has the default options.
func Redis(tb testing.TB, flags ...string) (*Process, *redis.Client) {
	program, dir, addr := find(tb, "redis-server", "redis-server"), tb.TempDir(), FreeAddr(tb)
	host, port, err := net.SplitHostPort(addr)
	require.NoError(tb, err)
	client := redis.NewClient(&redis.Options{Addr: addr})
	tb.Cleanup(func() { _ = client.Close() })
	return start(&Process{
		Addr: addr,
		tb:   tb,
		kill: syscall.SIGKILL,
		command: func() *exec.Cmd {
			return exec.Command(program, append([]string{
				"--bind", host, "--port", port, "--dir", dir, "--save", "", "--appendonly", "yes", "--appendfsync", "always",
			}, flags...)...)
		},
		ready: func() error { return client.Ping(tb.Context()).Err() },
	}), client
}
