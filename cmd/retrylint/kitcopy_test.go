package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// missingJitter is a file whose one fault is a fixed delay.
const missingJitter = `// Package shop dials.
package shop

import (
	"net"
	"time"
)

// Dial connects.
func Dial(address string) (conn net.Conn, err error) {
	for i := 0; i < 3; i++ {
		if conn, err = net.DialTimeout("tcp", address, time.Second); err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}
`

func TestPatchForOneJitterIsShort(t *testing.T) {
	patch := newProject(t, "-- go.mod --\nmodule example.com/shop\n\ngo 1.16\n-- a.go --\n"+missingJitter).Run("-diff")
	assert.Contains(t, patch.Stdout, "+func Jitter(")
	assert.LessOrEqual(t, len(patch.Lines()), 50)
}

func TestModuleThatRequiresRetrykitGetsNoCopy(t *testing.T) {
	const upstream = "github.com/retrylint/retrylint"
	p := newProject(t, "-- go.mod --\nmodule shop\n\ngo 1.22\n\nrequire "+upstream+" v0.0.0\n\nreplace "+upstream+" => ./upstream\n"+
		"-- upstream/go.mod --\nmodule "+upstream+"\n\ngo 1.22\n-- a.go --\n"+missingJitter)
	require.Zero(t, p.In("upstream").Run("init").Exit)
	p.Write("upstream/retrykit/jitter.go", p.Read("upstream/internal/retrykit/jitter.go"))

	require.Zero(t, p.Run("-fix").Exit)
	assert.Contains(t, p.Read("a.go"), `"`+upstream+`/retrykit"`)
	assert.NoDirExists(t, p.Path("internal"))
}

func TestWorkspaceSharesACopy(t *testing.T) {
	p := newProject(t, "-- go.work --\ngo 1.22\n\nuse .\nuse ./api\n-- go.mod --\nmodule shop\n\ngo 1.22\n"+
		"-- api/go.mod --\nmodule shop/api\n\ngo 1.22\n\nrequire shop v0.0.0\n\nreplace shop => ../\n"+
		"-- a.go --\n"+missingJitter+"-- api/a.go --\n"+missingJitter)
	for _, dir := range []string{"api", "."} {
		out := p.In(dir).Run("-fix")
		require.Zero(t, out.Exit, out.Stderr)
		assert.Contains(t, p.Read(dir+"/a.go"), `"shop/internal/retrykit"`)
	}
	assert.NoDirExists(t, p.Path("api/internal"))
	assert.Empty(t, p.In("api").Exec("go", "build").Stderr)
}

func TestRetrytestBesideTheCopy(t *testing.T) {
	const gomod = "module shop\n\ngo 1.16\n"
	p := newProject(t, "-- go.mod --\n"+gomod+"-- a.go --\n"+missingJitter+`-- a_test.go --
package shop

import (
	"testing"

	"shop/internal/retrykit/retrytest"
)

func TestServer(t *testing.T) {
	server := retrytest.NewServer(retrytest.Status(503))
	defer server.Close()
	if resp, err := server.Client().Get(server.URL); err != nil || resp.StatusCode != 503 {
		t.Fatal(resp, err)
	}
}
`)
	assert.Contains(t, p.Run("init", "retrytest").Stdout, "wrote ")
	assert.Contains(t, p.Run("init", "retrytest").Stdout, "is up to date")
	require.Zero(t, p.Run("-fix").Exit)
	require.Zero(t, p.Run("init").Exit)

	out := p.Exec("go", "test", "./...")
	assert.Zero(t, out.Exit, out.Stdout+out.Stderr)
	assert.Equal(t, gomod, p.Read("go.mod"))
	assert.Zero(t, p.Run("./...").Exit, "the copies have no findings")
}
