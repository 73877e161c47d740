//go:build unix

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTerminalShowsSourceAndErrorsFirst(t *testing.T) {
	p := newProject(t, shop)
	p.Env = []string{"NO_COLOR="}
	assert.Contains(t, p.OnTerminal(), "\x1b[1;31merror\x1b[0m")

	p.Env = []string{"NO_COLOR=1"}
	assert.Regexp(t, `^pay/charge.go:13:\d+: error: .* \(nokey\)
    13 \| resp, err = client.Post\(.*
       \| +\^

api/fetch.go:6:\d+: warning: .* \(notimeout\)
     6 \| return http.Get\(url\)
       \| +\^

2 findings: 1 error, 1 warning; \d fixable.
     1 nokey
     1 notimeout
Learn why:  retrylint explain nokey
`, p.OnTerminal())

	require.Zero(t, p.Run("-write-baseline", "base.json").Exit)
	assert.Equal(t, "No new findings in 2 packages. The baseline holds 2 others.\n", p.OnTerminal("-baseline", "base.json"))
}

func TestTerminalGroupsByCauseAndShowsCodeAsText(t *testing.T) {
	p := newProject(t, module+`-- a.go --
package shop

import "net/http"

var client = &http.Client{}

func A(url string) { client.Get(url) } // `+"\x1b[2J"+`

func B(url string) { client.Head(url) }
`)
	p.Env = []string{"NO_COLOR=1"}
	shown := p.OnTerminal()
	assert.Regexp(t, `^2 findings from one cause: .*a.go:5.*\n  a.go:7:`, shown)
	assert.Contains(t, shown, `// \x1b[2J`)
	assert.NotContains(t, shown, "\x1b")
}
