//go:build linux

package integration

import (
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
)

func TestPaymentServer(t *testing.T) {
	program := filepath.Join(t.TempDir(), "paymentserver")
	output, err := exec.Command("go", "build", "-C", "..", "-o", program, "./cmd/paymentserver").CombinedOutput()
	require.NoError(t, err, "%s", output)

	start := func(t *testing.T, args ...string) *servers.Process {
		addr := servers.FreeAddr(t)
		return servers.Start(t, addr, func() *exec.Cmd { return exec.Command(program, append(args, "-addr", addr)...) })
	}
	// pay returns the status and the body.
	pay := func(t *testing.T, server *servers.Process, body, credentials string) string {
		req, err := http.NewRequest(http.MethodPost, "http://"+server.Addr+"/v1/charges", strings.NewReader(body))
		require.NoError(t, err)
		req.Header.Set("Idempotency-Key", "k") //retrylint:ignore keyreuse the test is about repeats of one key
		req.Header.Set("Authorization", credentials)
		req.Close = true
		resp, err := (&http.Client{Timeout: time.Minute}).Do(req)
		require.NoError(t, err)
		reply, err := io.ReadAll(resp.Body)
		require.NoError(t, err)
		require.NoError(t, resp.Body.Close())
		return resp.Status + " " + string(reply)
	}

	t.Run("in memory", func(t *testing.T) {
		server := start(t)
		first := pay(t, server, "$5", "")
		assert.Regexp(t, `^200 OK {"id":"ch_\w+"}`, first)
		assert.Equal(t, first, pay(t, server, "$5", ""))
		assert.Regexp(t, "^422", pay(t, server, "$6", ""))
		assert.NotEqual(t, first, pay(t, server, "$5", "another"))
		assert.Equal(t, 2, strings.Count(server.Output(), "charged"))
	})
	t.Run("on a redis that forgets", func(t *testing.T) {
		redis, _ := servers.Redis(t, "--appendonly", "no")
		output, err := exec.Command(program, "-redis", redis.Addr, "-addr", servers.FreeAddr(t)).CombinedOutput()
		assert.Error(t, err)
		assert.Contains(t, string(output), "set appendonly yes")
	})
	t.Run("on redis", func(t *testing.T) {
		redis, _ := servers.Redis(t)
		server := start(t, "-redis", redis.Addr)
		first := pay(t, server, "$5", "")
		server.Restart()
		assert.Equal(t, first, pay(t, server, "$5", ""))
		redis.Kill()
		assert.Regexp(t, "^503", pay(t, server, "$5", "another"))
		assert.Equal(t, 1, strings.Count(server.Output(), "charged"))
	})
}
