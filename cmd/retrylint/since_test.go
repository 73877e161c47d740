package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func git(t *testing.T, p *clitest.Project, commands ...string) {
	for _, args := range commands {
		out := p.Exec("git", strings.Fields("-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false "+args)...)
		require.Zero(t, out.Exit, out.Stderr)
	}
}

func newRepository(t *testing.T, archive string) *clitest.Project {
	p := newProject(t, archive)
	git(t, p, "init", "add .", "commit -m first")
	return p
}

func TestSinceReportsAndFixesOnlyWhatIsNew(t *testing.T) {
	p := newRepository(t, shop+`-- web/web.go --
package web

import "net/http"

func Client() *http.Client { return &http.Client{Timeout: 1e9} }
-- list/list.go --
package list

import "shop/web"

func List(url string) { web.Client().Get(url) }
-- gone/gone.go --
`+fetch("gone")+"-- .gitignore --\ngenerated.go\n-- api/generated.go --\npackage api\n\nconst N = 1\n-- api/uses.go --\npackage api\n\nvar _ = N\n")
	assert.Equal(t, clitest.Outcome{}, p.Run("-since", "HEAD"))

	p.Replace("web/web.go", "Timeout: 1e9", "")
	p.Replace("api/fetch.go", "func Fetch", "// Load has a new name.\nfunc Load")
	p.Replace("pay/charge.go", "/v1/charges", "/v2/charges")
	require.NoError(t, os.Rename(p.Path("gone"), p.Path("moved")))
	git(t, p, "add .", "commit -m second")
	p.Write("fresh/a.go", strings.Replace(fetch("fresh"), "Get", "Head", 1))
	before := p.Files()
	out := p.Run("-since", "HEAD~1")
	assert.Equal(t, []string{"fresh/a.go:6 notimeout", "list/list.go:5 notimeout"}, found(out))
	assert.Empty(t, out.Stderr)
	assert.Equal(t, before, p.Files(), "the work tree and the repository are as they were")

	out = p.In("fresh").Run("-since", "HEAD", ".")
	assert.Equal(t, clitest.Outcome{Stdout: out.Stdout, Exit: 1}, out, "a package that the revision lacks")

	require.Zero(t, p.Run("-since", "HEAD", "-fix", "-unsafe-fixes").Exit)
	for name, text := range before {
		assert.Equal(t, name == "fresh/a.go", p.Read(name) != text, name)
	}
}

func TestSinceInModulesThatHaveChanged(t *testing.T) {
	p := newRepository(t, moduleIn("old", "old"))
	p.Replace("old/go.mod", "1.22", "1.23")
	p.Write("young/go.mod", "module young\n")
	p.Write("young/b.go", fetch("young"))
	out := p.Run("-since", "HEAD", "-modules")
	assert.Equal(t, []string{"young/b.go:6 notimeout"}, found(out))
	assert.Empty(t, out.Stderr)

	link := clitest.NewProject(t, binary, "").In("link")
	if os.Symlink(p.Path("old"), link.Dir) != nil {
		t.Skip("needs links")
	}
	p.Write("old/a.go", fetch("old")+"func Peek(url string) { http.Head(url) }\n")
	out = link.Run("-since", "HEAD")
	assert.Equal(t, []string{"a.go:8 notimeout"}, found(out), "through a link into the repository: %s", out.Stderr)
}

func TestSinceWithoutItsRevision(t *testing.T) {
	p := newRepository(t, module+"-- a.go --\npackage shop\n")
	git(t, p, "commit --allow-empty -m second", "clone --no-local --depth=1 . _clone")
	bare := clitest.NewProject(t, binary, module)
	for cause, out := range map[string]clitest.Outcome{
		`git knows no revision "absent"`:                         p.Run("-since", "absent"),
		`this clone is shallow, and lacks the revision "HEAD~1"`: p.In("_clone").Run("-since", "HEAD~1"),
		"not a git repository":                                   bare.Run("-since", "HEAD"),
		"it needs a git revision":                                p.Run("-since", "./..."),
	} {
		assert.Equal(t, 2, out.Exit, cause)
		assert.Contains(t, out.Stderr, cause)
	}
}

func TestSinceAcrossAVendoredUpgrade(t *testing.T) {
	p := newRepository(t, module+"require lib.test/lib v1.0.0\n"+
		"-- vendor/modules.txt --\n# lib.test/lib v1.0.0\n## explicit\nlib.test/lib\n"+
		"-- vendor/lib.test/lib/lib.go --\npackage lib\nimport \"net/http\"\nfunc Client() *http.Client { return &http.Client{Timeout: 1e9} }\n"+
		"-- a.go --\n"+fetch("shop")+"-- b.go --\npackage shop\nimport \"lib.test/lib\"\nfunc List(url string) { lib.Client().Get(url) }\n")
	p.Replace("go.mod", "v1.0.0", "v1.1.0")
	p.Replace("vendor/modules.txt", "v1.0.0", "v1.1.0")
	p.Replace("vendor/lib.test/lib/lib.go", "Timeout: 1e9", "")
	out := p.Run("-since", "HEAD")
	assert.Equal(t, []string{"b.go:3 notimeout"}, found(out), out.Stderr)
}

func TestSinceSeesANewPackageNamedVendor(t *testing.T) {
	p := newRepository(t, shop)
	p.Write("internal/vendor/a.go", fetch("vendor"))
	assert.Equal(t, []string{"internal/vendor/a.go:6 notimeout"}, found(p.Run("-since", "HEAD")))
}

func TestSinceLooksIntoSubmodules(t *testing.T) {
	shared := clitest.NewProject(t, binary, "-- old.go --\n"+fetch("shared"))
	git(t, shared, "init", "add .", "commit -m first")
	p := newRepository(t, shop)
	git(t, p, "-c protocol.file.allow=always submodule add "+shared.Dir+" shared", "commit -m second")
	assert.Equal(t, []string{"shared/old.go:6 notimeout"}, found(p.Run("-since", "HEAD~1")))

	p.Write("shared/new.go", strings.Replace(fetch("shared"), "Fetch", "More", 1))
	assert.Equal(t, []string{"shared/new.go:6 notimeout"}, found(p.Run("-since", "HEAD")))
	git(t, p.In("shared"), "add .", "commit -m second")
	git(t, p, "commit -am third")
	assert.Equal(t, []string{"shared/new.go:6 notimeout"}, found(p.Run("-since", "HEAD~1")))
}

func TestSinceAcrossDroppedVendoredModules(t *testing.T) {
	p := newProject(t, shop)
	for _, name := range []string{"one", "two"} {
		p.Write("_"+name+"/go.mod", "module lib.test/"+name+"\n\ngo 1.22\n")
		p.Write("_"+name+"/a.go", "package "+name+"\n")
		p.Write("pay/"+name+".go", "package pay\n\nimport _ \"lib.test/"+name+"\"\n")
		require.Zero(t, p.Exec("go", "mod", "edit", "-require=lib.test/"+name+"@v1.0.0", "-replace=lib.test/"+name+"=./_"+name).Exit)
	}
	git(t, p, "init", "add .", "commit -m first")
	require.Zero(t, p.Exec("go", "mod", "vendor").Exit)
	git(t, p, "add .", "commit -m vendored")
	assert.Equal(t, clitest.Outcome{}, p.Run("-since", "HEAD~1"))

	for _, name := range []string{"one", "two"} {
		require.NoError(t, os.Remove(p.Path("pay/"+name+".go")))
		require.Zero(t, p.Exec("go", "mod", "edit", "-droprequire=lib.test/"+name, "-dropreplace=lib.test/"+name).Exit)
		require.Zero(t, p.Exec("go", "mod", "vendor").Exit)
		assert.Equal(t, clitest.Outcome{}, p.Run("-since", "HEAD"), name)
	}
}

func TestSinceAcrossAMovedPackageWithARenamedFile(t *testing.T) {
	p := newRepository(t, shop)
	git(t, p, "mv pay billing", "mv billing/charge.go billing/billing.go")
	assert.Equal(t, clitest.Outcome{}, p.Run("-since", "HEAD"))
	p.Replace("billing/billing.go", "/v1/charges", "/v1/refunds")
	assert.Equal(t, []string{"billing/billing.go:13 nokey"}, found(p.Run("-since", "HEAD")), "another write is new")
}
