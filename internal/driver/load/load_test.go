package load_test

import (
	"go/ast"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func TestBodiesAreLoadedOnlyWhereTheyAreRead(t *testing.T) {
	project := clitest.NewProject(t, "", `
-- go.mod --
module shop
go 1.22
require lib.test/lib v1.0.0
replace lib.test/lib => ./lib
-- app/app.go --
package app
import (
	_ "lib.test/lib/plain"
	_ "lib.test/lib/waits"
	_ "shop/own"
)
-- own/own.go --
package own
-- lib/go.mod --
module lib.test/lib
-- lib/plain/plain.go --
package plain
func Unread() int { return "never checked" }
-- lib/waits/waits.go --
package waits
import "time"
func Wait() { time.Sleep(1) }
`)
	g, err := load.List(load.Config{Dir: project.Dir, Patterns: []string{"./app"}})
	require.NoError(t, err)
	g.Check(load.Order{Whole: (*load.Package).Own, Visit: func(*load.Package) {}})
	assert.Empty(t, g.Problems())

	var whole []string
	for _, p := range g.Packages {
		assert.True(t, p.Types.Complete(), p.ID)
		if len(p.Syntax) > 0 {
			whole = append(whole, p.ID)
		}
		switch p.Name {
		case "plain":
			files := g.Parse(p)
			pkg, _ := g.CheckPart(p, files)
			assert.Nil(t, pkg, "its body has an error")
			files[0].Decls[0].(*ast.FuncDecl).Body = nil
			pkg, _ = g.CheckPart(p, files)
			assert.NotNil(t, pkg, "that body is left out")
		case "waits":
			_, info := g.CheckPart(p, g.Parse(p))
			assert.NotEmpty(t, info.Uses)
		}
	}
	assert.ElementsMatch(t, []string{"shop/app", "shop/own"}, whole)
}

func TestNamedStandardPackagesAreTheUsersOwn(t *testing.T) {
	g, err := load.List(load.Config{Dir: t.TempDir(), Patterns: []string{"container/heap"}})
	require.NoError(t, err)
	for _, p := range g.Packages {
		assert.True(t, p.Std, p.ID)
		assert.Equal(t, p.ID == "container/heap", p.Own(), p.ID)
	}
}
