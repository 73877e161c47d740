package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func movedProject(t *testing.T) *clitest.Project {
	archive, err := os.ReadFile("testdata/moved.txtar")
	require.NoError(t, err)
	return newProject(t, string(archive)+"-- .retrylint.yml --\nenable: [fixeddelay]\n")
}

func TestAnOldBaselineAtCallersAcceptsTheHelpersFinding(t *testing.T) {
	p := movedProject(t)
	require.Equal(t, []string{"api/api.go:18 fixeddelay"}, found(p.Run()))
	assert.Equal(t, clitest.Outcome{}, check(p))

	old := p.Read("base.json")
	require.Zero(t, p.Run("-write-baseline", "base.json", "./orders").Exit)
	assert.Equal(t, old, p.Read("base.json"), "the entry is needed, though its finding stands outside that run")

	require.Zero(t, p.Run("-write-baseline", "base.json").Exit)
	assert.NotContains(t, p.Read("base.json"), "orders")
	assert.Equal(t, clitest.Outcome{}, check(p))
}

func TestACommentAtACallerDoesNotSpeakForTheHelper(t *testing.T) {
	p := movedProject(t)
	p.Replace("stock/stock.go", "Do(req)", "Do(req) //retrylint:ignore fixeddelay we are its only client")
	out := p.Run()
	assert.Equal(t, []string{"api/api.go:18 fixeddelay", "stock/stock.go:11 fixeddelay"}, found(out))
	assert.Contains(t, out.Stdout, "finds nothing here")
}

// The helper's wait is in sight only of those who hand it the pause.
func TestFindingsOfOneCauseAreMergedAcrossPackages(t *testing.T) {
	user := func(name string) string {
		return "-- " + name + "/a.go --\npackage " + name + `

import "shop/api"

func List(url string) error { return api.Get(api.Plain{}, url) }
`
	}
	p := newProject(t, module+user("orders")+user("stock")+`-- api/api.go --
package api

import (
	"net/http"
	"time"
)

type Plain struct{}

func (Plain) Pause() { time.Sleep(time.Second) }

func Get(p interface{ Pause() }, url string) (err error) {
	for range 3 {
		if _, err = http.Get(url); err == nil {
			break
		}
		p.Pause()
	}
	return err
}
`)
	require.Len(t, p.Run("-fixeddelay", "./stock").Lines(), 1)
	assert.Equal(t, []string{"orders/a.go:5 fixeddelay"}, found(p.Run("-fixeddelay")))

	require.Zero(t, p.Run("-write-baseline", "base.json").Exit)
	require.NoError(t, os.RemoveAll(p.Path("orders")))
	assert.Zero(t, check(p).Exit, "the finding has moved to the other package")
}
