package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func withBaseline(t *testing.T, archive string) *clitest.Project {
	p := newProject(t, archive)
	out := p.Run("-write-baseline", "base.json")
	require.Zero(t, out.Exit, out.Stderr)
	return p
}

func check(p *clitest.Project, args ...string) clitest.Outcome {
	return p.Run(append([]string{"-baseline", "base.json"}, args...)...)
}

// A file that a release has written must be read for ever.
func TestBaselineVersion1(t *testing.T) {
	const version1 = `{
  "format": "retrylint-baseline",
  "version": 1,
  "findings": [
    {
      "package": "shop/api",
      "file": "fetch.go",
      "in": "Fetch",
      "rule": "notimeout",
      "code": "http.Get(url)",
      "before": "489263",
      "after": "8013b0"
    }
  ]
}
`
	p := withBaseline(t, module+"-- api/fetch.go --\n"+fetch("api"))
	assert.Equal(t, version1, p.Read("base.json"))
	p.Write("base.json", windows(version1))
	assert.Equal(t, clitest.Outcome{}, check(p))
}

func TestBaselineSurvivesMovesAndFailsOnNewFindings(t *testing.T) {
	first := withBaseline(t, shop)
	p := clitest.NewProject(t, binary, shop)
	p.Write("base.json", first.Read("base.json"))
	p.Replace("pay/charge.go", "func Charge", "// Charge has moved down.\n\nfunc Charge")
	p.Replace("pay/charge.go", `base+"/v1/charges", "text/plain", nil)`, "\nbase + \"/v1/charges\",\n\"text/plain\", nil,\n)")
	p.Write("pay/charge.go", windows(p.Read("pay/charge.go")))
	require.Zero(t, p.Run("-write-baseline", "again.json").Exit)
	assert.Equal(t, p.Read("base.json"), p.Read("again.json"))

	require.NoError(t, os.Rename(p.Path("api/fetch.go"), p.Path("api/renamed.go")))
	assert.Equal(t, clitest.Outcome{}, p.In("api").Run("-baseline", "../base.json", "../..."))

	p.Write("api/more.go", strings.Replace(fetch("api"), "Fetch", "More", 1))
	out := check(p)
	assert.Equal(t, []string{"api/more.go:6 notimeout"}, found(out))
	assert.Equal(t, 1, out.Exit)
}

func TestBaselineTellsTwinsApart(t *testing.T) {
	p := withBaseline(t, module+`-- a.go --
package shop

import "net/http"

func Warm(url string) {
	println("first")
	http.Get(url)
	println("second")
	http.Get(url)
}
`)
	p.Replace("a.go", "{\n", "{\n\thttp.Get(url)\n")
	assert.Equal(t, []string{"a.go:6 notimeout"}, found(check(p)))
}

func TestStaleEntries(t *testing.T) {
	p := withBaseline(t, shop)
	recorded := p.Read("base.json")
	assert.Equal(t, clitest.Outcome{}, check(p, "./api"), "another package's entry is not stale")
	assert.Equal(t, clitest.Outcome{}, check(p, "-notimeout"), "nor is that of a rule that is off")
	assert.Contains(t, p.Run("-write-baseline", "base.json", "./api").Stderr, "kept 1 entry")
	assert.Equal(t, recorded, p.Read("base.json"))

	p.Write("api/fetch.go", "package api\n")
	require.NoError(t, os.RemoveAll(p.Path("pay")))
	out := check(p)
	assert.Zero(t, out.Exit)
	assert.Contains(t, out.Stderr, "2 stale entries")
	assert.Contains(t, out.Stderr, "shop/api/fetch.go: Fetch: http.Get(url) (notimeout)")
	assert.Equal(t, recorded, p.Read("base.json"))

	require.Zero(t, p.Run("-write-baseline", "base.json").Exit)
	assert.Contains(t, p.Read("base.json"), `"findings": []`)
}

func TestBadBaselines(t *testing.T) {
	const head = "{\n\"format\": \"retrylint-baseline\",\n"
	p := newProject(t, module+"-- a.go --\npackage shop\n")
	for _, test := range []struct {
		text, cause string
		replaceable bool
	}{
		{"", "it is empty", true},
		{head + `"version": 1, "findings": [{"pack`, "line 3: unexpected end", true},
		{head + "<<<<<<< HEAD\n", "line 3: an unresolved merge conflict", true},
		{head + `"version": "one"}`, "line 3: version cannot be a JSON string", true},
		{head + `"findings": []}`, `it has no "version"`, true},
		{head + `"version": 1}`, `it has no "findings"`, true},
		{head + `"version": 1, "findings": [{"rule": "nokey"}]}`, "finding 1 lacks", true},
		{head + `"version": 3, "findings": {}}`, "has format version 3", false},
		{"package main\n", "is another kind of file", false},
	} {
		p.Write("base.json", test.text)
		out := check(p)
		assert.Equal(t, 2, out.Exit, test.cause)
		assert.Contains(t, out.Stderr, test.cause)
		assert.Equal(t, test.text, p.Read("base.json"))

		out = p.Run("-write-baseline", "base.json")
		assert.Equal(t, test.replaceable, out.Exit == 0, test.cause)
		assert.Equal(t, test.replaceable, p.Read("base.json") != test.text, test.cause)
	}
}

func TestNoBaselineIsWrittenFromABrokenBuild(t *testing.T) {
	p := newProject(t, module+"-- a.go --\npackage shop\nvar _ = nothing\n")
	assert.Equal(t, 2, p.Run("-write-baseline", "base.json").Exit)
	assert.NoFileExists(t, p.Path("base.json"))
}
