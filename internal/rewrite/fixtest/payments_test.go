package fixtest

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestPaymentsChargesTwiceUntilItIsFixed(t *testing.T) {
	t.Parallel()
	module := newPayments(t)
	faulty := build(t, module)
	_, plan := applyFixes(t, module)
	assert.Empty(t, plan.Left.Findings)
	fixed := build(t, module)

	ok, lost := retrytest.Status(http.StatusOK), retrytest.LoseReply()
	t.Run("a reply is lost", func(t *testing.T) {
		assert.Equal(t, bill{charges: 2, requests: 2, connections: 2}, faulty.pay(t, direct, []string{"500"}, lost, ok))
		assert.Equal(t, bill{charges: 1, requests: 2, connections: 2}, fixed.pay(t, direct, []string{"500"}, lost, ok))
	})
	t.Run("equal payments are both made", func(t *testing.T) {
		assert.Equal(t, bill{charges: 2, requests: 2, connections: 1}, fixed.pay(t, direct, []string{"500", "500"}, ok))
	})
	t.Run("the key does not make net/http repeat a request on a reused connection", func(t *testing.T) {
		assert.Equal(t, bill{charges: 4, requests: 4, connections: 3, failed: true}, faulty.pay(t, direct, []string{"100", "500"}, ok, lost))
		assert.Equal(t, bill{charges: 2, requests: 4, connections: 3, failed: true}, fixed.pay(t, direct, []string{"100", "500"}, ok, lost))
	})
	for _, status := range []int{http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
		t.Run("the key and the body survive a "+strconv.Itoa(status), func(t *testing.T) {
			redirected := func(url string) string {
				front := httptest.NewServer(http.RedirectHandler(url, status))
				t.Cleanup(front.Close)
				return front.URL
			}
			assert.Equal(t, bill{charges: 1, requests: 2, connections: 2}, fixed.pay(t, redirected, []string{"500"}, lost, ok))
		})
	}
}

// A program is a build of the example.
type program struct {
	module *clitest.Project
	path   string
}

// A bill is what one run of the example did.
type bill struct {
	charges, requests, connections int
	failed                         bool
}

func build(t *testing.T, module *clitest.Project) program {
	path := filepath.Join(t.TempDir(), "payments.exe")
	outcome := module.Run("build", "-trimpath", "-ldflags=-s", "-o", path, ".")
	require.Zero(t, outcome.Exit, outcome.Stderr)
	return program{module, path}
}

func direct(url string) string { return url }

func (p program) pay(t *testing.T, route func(url string) string, amounts []string, script ...retrytest.Step) bill {
	server := retrytest.NewServer(script...)
	defer server.Close()
	outcome := p.module.Exec(p.path, append([]string{route(server.URL)}, amounts...)...)
	connections := 0
	for _, attempt := range server.Attempts() {
		assert.Contains(t, amounts, attempt.Body)
		connections = max(connections, attempt.Conn)
	}
	return bill{server.Work(), len(server.Attempts()), connections, outcome.Exit != 0}
}
