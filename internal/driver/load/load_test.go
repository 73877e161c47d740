package load_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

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
	prog, err := load.Load(load.Config{Dir: project.Dir, Patterns: []string{"./app"}})
	require.NoError(t, err)
	assert.Empty(t, prog.Problems)
	assert.False(t, prog.NamesStd)

	var read []string
	for pkg := range packages.Postorder(prog.Roots) {
		assert.True(t, pkg.Types.Complete(), pkg.ID)
		assert.NotNil(t, pkg.TypesInfo, pkg.ID)
		if len(pkg.Syntax) > 0 {
			read = append(read, pkg.ID)
		}
	}
	assert.ElementsMatch(t, []string{"shop/app", "shop/own", "lib.test/lib/waits"}, read)
}

func TestNamedStandardPackagesAreRead(t *testing.T) {
	prog, err := load.Load(load.Config{Dir: t.TempDir(), Patterns: []string{"container/list"}})
	require.NoError(t, err)
	require.Len(t, prog.Roots, 1)
	assert.NotEmpty(t, prog.Roots[0].Syntax)
	assert.True(t, prog.NamesStd)
}
