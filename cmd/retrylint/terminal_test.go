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
       \| +\^~+

api/fetch.go:6:\d+: warning: .* \(notimeout\)
     6 \| return http.Get\(url\)
       \| +\^~~~~

2 findings: 1 error, 1 warning, 0 notes; 0 may be fixable. With -unsafe-fixes, 2 more.
     1 error   nokey
     1 warning notimeout
Learn why:  retrylint explain nokey
Defer them: retrylint -write-baseline retrylint-baseline.json
$`, p.OnTerminal())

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
	assert.Regexp(t, `^2 findings about .*a.go:5.*\n  a.go:7:`, shown)
	assert.Contains(t, shown, `// \x1b[2J`)
	assert.NotContains(t, shown, "\x1b")
}

func TestTerminalKeepsARetryTogetherAndFoldsNotes(t *testing.T) {
	p := newProject(t, module+"-- api/fetch.go --\n"+fetch("api")+"-- pay/charge.go --\n"+charge)
	p.Replace("pay/charge.go", "rand.Intn(1000)", "1000")
	p.Replace("pay/charge.go", `"math/rand"`, "")
	p.Replace("pay/charge.go", "Timeout: time.Second", "")
	p.Env = []string{"NO_COLOR=1"}

	shown := p.OnTerminal()
	assert.Regexp(t, `(?s)^2 findings about the retry at charge.go:12\n.*\(nokey\).*\(notimeout\).*\n\napi/fetch.go`, shown)
	assert.NotContains(t, shown, "jitter")
	assert.Contains(t, shown, "     1 note    fixeddelay\nSee notes:  retrylint -v\n")
	assert.Regexp(t, `(?s)^3 findings about the retry.*note: .* no jitter.*\n\napi/fetch.go`, p.OnTerminal("-v"))
}

func TestMapFitsANarrowTerminal(t *testing.T) {
	assert.Equal(t, `#1 main.go:11: GET /v1/stock
   requests: 12   time: 1m0.062s   attempts: 3   wait: 10ms   jitter: no
   timeout: 5s   key: not needed   calls: #2   retried: network 5xx

#2 stock/stock.go:13: GET /v1/stock
   requests: 4   time: 20.014s   attempts: 4   wait: up to 2ms, 4ms...
   jitter: yes   timeout: 5s   key: not needed   retried: network 5xx
`, mapProject(t, "nested").OnTerminal("map"))
}
