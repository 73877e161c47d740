//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
)

// A host is a program that runs the analyzers. Each call starts it anew, on the cache that the last one left.
type host interface {
	findings(*shop) []finding
	fix(*shop)
}

func inEveryHost(t *testing.T, test func(*testing.T, host, *shop)) {
	hosts := map[string]host{"command": command{}, "vet": vet{}, "golangci-lint": golangci{}, "gopls": gopls{}, "proxy": gopls{laterGopls}}
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		t.Run(name, func(t *testing.T) { test(t, hosts[name], newShop(t)) })
	}
}

// agrees requires a host to report what the fixture wants, with the command's words, columns and fixes.
func agrees(h host, s *shop, when string) {
	s.t.Helper()
	found := h.findings(s)
	require.ElementsMatch(s.t, s.wanted(), places(found), when)
	require.ElementsMatch(s.t, command{}.findings(s), found, when)
}

func TestFixtureCoversEveryRule(t *testing.T) {
	found := command{}.findings(newShop(t))
	for _, a := range analyzers.All() {
		assert.True(t, slices.ContainsFunc(found, func(f finding) bool { return f.Rule == a.Name }), a.Name)
	}
}

func TestHostsAgree(t *testing.T) {
	inEveryHost(t, func(t *testing.T, h host, s *shop) {
		s.copyKit()
		agrees(h, s, "on a cold cache")
		agrees(h, s, "on a warm cache")

		s.Replace("orders/orders.go", "func List", "// List has moved.\nfunc List")
		s.Replace("refunds/refunds.go", "func List", "// List has moved.\nfunc List")
		agrees(h, s, "when only the facts come from the cache")

		s.Replace("web/web.go", "http.Client{}", "http.Client{Timeout: time.Minute}")
		s.Replace("third_party/sdk/sdk.go", "http.Client{}", "http.Client{Timeout: time.Minute}")
		found := h.findings(s)
		s.Replace("orders/orders.go", " // want notimeout", "")
		s.Replace("refunds/refunds.go", " // want notimeout", "")
		require.ElementsMatch(t, s.wanted(), places(found), "when only imported packages have changed")
	})
}

func TestHostsAgreeOnVendoredCode(t *testing.T) {
	inEveryHost(t, func(t *testing.T, h host, s *shop) {
		s.copyKit()
		succeed(t, s.Exec("go", "mod", "vendor"))
		agrees(h, s, "with a vendor directory")
	})
}

func TestHostsFix(t *testing.T) {
	inEveryHost(t, func(t *testing.T, h host, s *shop) {
		s.copyKit()
		before := command{}.findings(s)
		require.NotEmpty(t, fixable(before))
		require.ElementsMatch(t, before, h.findings(s)) // and so the fixes come from a warm cache

		// One fix can uncover the next finding, and only the command goes on by itself.
		left := before
		for round := 0; round < 3 && len(fixable(left)) > 0; round++ {
			h.fix(s)
			s.builds()
			left = command{}.findings(s)
		}
		assert.Empty(t, fixable(left))
		assert.Less(t, len(left), len(before))
		assert.ElementsMatch(t, left, h.findings(s))
	})
}

func TestHostsLeaveAModuleWithoutTheHelperBuilding(t *testing.T) {
	inEveryHost(t, func(_ *testing.T, h host, s *shop) {
		h.fix(s)
		s.builds()
	})
}

// configure gives a host some settings, written in YAML's flow style.
func configure(h host, s *shop, settings string) {
	s.Write(".retrylint.yml", settings)
	if _, ok := h.(golangci); ok {
		s.Write(".golangci.yml", `{version: "2", issues: {uniq-by-line: false, max-same-issues: 0},
  linters: {enable: [retrylint], settings: {custom: {retrylint: {type: module, settings: `+settings+`}}}}}`)
	}
}

func TestHostsObeyChangedSettings(t *testing.T) {
	inEveryHost(t, func(t *testing.T, h host, s *shop) {
		s.copyKit()
		last := h.findings(s)
		for _, settings := range []string{
			"{strict: true, disable: [fixeddelay]}",
			"{strict: true, disable: [fixeddelay], exclude: [status]}",
			"{strict: true, disable: [fixeddelay], exclude: [status], idempotent: [/charges]}",
		} {
			configure(h, s, settings)
			found := h.findings(s)
			require.ElementsMatch(t, command{}.findings(s), found, settings)
			require.NotElementsMatch(t, last, found, "%s changes nothing", settings)
			last = found
		}
	})
}

func TestHostsThatFailOnAnyFindingDropNotes(t *testing.T) {
	for _, h := range []host{vet{}, golangci{}} {
		s := newShop(t)
		s.copyKit()
		configure(h, s, "{enable: [nokey, notimeout], levels: {notimeout: note}, fail: warning}")
		assert.ElementsMatch(t, command{"-nokey"}.findings(s), h.findings(s), "%T", h)
	}
}
