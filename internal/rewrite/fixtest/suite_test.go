package fixtest

import (
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

var testFunc = regexp.MustCompile(`(?m)^func (Test\w+)\(`)

const suite = `package suite

import (
	"net/http"
	"testing"
%s)

func TestAll(t *testing.T) {
	run := func(dir, name string, test func(*testing.T)) {
		t.Run(dir+"/"+name, func(t *testing.T) {
			defer func(c http.Client, rt http.RoundTripper) { *http.DefaultClient, http.DefaultTransport = c, rt }(*http.DefaultClient, http.DefaultTransport)
			t.Chdir("../" + dir)
			test(t)
		})
	}
%s}
`

// runTests runs the tests of all the module's packages as one program, since to link one for each takes far longer.
// To that end it makes plain files of their test files.
func runTests(t *testing.T, module *clitest.Project) clitest.Outcome {
	var imports, calls strings.Builder
	files := module.Files()
	for i, name := range slices.Sorted(maps.Keys(files)) {
		base, isTest := strings.CutSuffix(name, "_test.go")
		if !isTest || strings.HasPrefix(name, "retrylint/") {
			continue
		}
		require.NoError(t, os.Rename(module.Path(name), module.Path(base+"_tests.go")))
		for n, test := range testFunc.FindAllStringSubmatch(files[name], -1) {
			if n == 0 {
				fmt.Fprintf(&imports, "\tp%d %q\n", i, "example.com/fixes/"+path.Dir(name))
			}
			fmt.Fprintf(&calls, "\trun(%q, %q, p%d.%[2]s)\n", path.Dir(name), test[1], i)
		}
	}
	require.NotZero(t, calls.Len(), "the fixtures have no tests")
	module.Write("suite/suite_test.go", fmt.Sprintf(suite, &imports, &calls))
	return module.Run("test", "-trimpath", "-vet=off", "-timeout=30s", "./suite")
}
