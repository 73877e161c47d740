//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The stock releases of gopls that are tested. The later is the one that make gopls starts from, so the two share most of a build.
const earlierGopls, laterGopls = "v0.22.0", "v0.23.0"

// installGopls puts a stock release first on the shop's PATH.
func (s *shop) installGopls(version string) {
	bin := filepath.Join(scratch, version)
	if _, err := os.Stat(bin); err != nil {
		install := exec.Command("go", "install", "-trimpath", "golang.org/x/tools/gopls@"+version)
		install.Env = append(install.Environ(), "GOBIN="+bin)
		out, err := install.CombinedOutput()
		require.NoError(s.t, err, "%s", out)
	}
	s.Env = append(s.Env, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

const balance = `package balance

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Minute}

var _ = rand.Int

func Check() error {
	for attempt := 1; ; attempt++ {
		resp, err := client.Get("https://pay.example.com/balance")
		if err == nil {
			return resp.Body.Close()
		}
		if attempt == 3 {
			return fmt.Errorf("%d attempts: %w", attempt, err)
		}
		time.Sleep(rand.N(time.Second))
	}
}
`

func TestEditingWithStockGopls(t *testing.T) {
	const name = "balance/balance.go"
	for _, version := range []string{earlierGopls, laterGopls} {
		t.Run(version, func(t *testing.T) {
			s := newShop(t)
			s.Write(name, balance)
			e := gopls{version}.start(s)
			defer e.Quit()
			sources := func() (all []string) {
				for _, d := range e.Shown(name) {
					all = append(all, ruleOf(d))
				}
				return all
			}

			e.open(name)
			require.Empty(t, sources())
			assert.Contains(t, string(e.At("textDocument/completion", name, "Body.Close")), `"label":"StatusCode"`)

			e.Replace(name, "%d attempts", "%s attempts")
			e.changed()
			require.Equal(t, []string{"printf"}, sources())
			e.Replace(name, "rand.N(time.Second)", "time.Second")
			e.changed()
			require.Equal(t, []string{"printf", "fixeddelay"}, sources())
			assert.Regexp(t, `(?s)time\.Second.*retrylint why.*fixeddelay`, e.Hover(name, "Second)"))

			fixes := e.fixes(name, e.ours(name)[0])
			require.Len(t, fixes, 1)
			require.NoDirExists(t, s.Path("internal/retrykit"))
			e.Apply(fixes[0])
			e.Await(func() bool { return slices.Equal(sources(), []string{"printf"}) })
			e.SaveAll()
			assert.Contains(t, s.Read(name), "retrykit.")
			s.builds()
			assert.Empty(t, s.exits(s.Run("./balance"), 0).Stdout)
			assert.Empty(t, e.Alerts)
		})
	}
}

func TestOtherSubcommandsOfGoplsPassThrough(t *testing.T) {
	s := newShop(t)
	s.installGopls(laterGopls)
	link := filepath.Join(t.TempDir(), executable("retrylint-gopls"))
	require.NoError(t, os.Symlink(retrylintPath(t), link))
	for _, args := range []string{"version -json", "symbols web/web.go", "nonsense"} {
		want := s.Exec(filepath.Join(scratch, laterGopls, executable("gopls")), strings.Fields(args)...)
		assert.Equal(t, want, s.Run(strings.Fields("gopls "+args)...), args)
		assert.Equal(t, want, s.Exec(link, strings.Fields(args)...), args)
	}
}

func TestMissingGopls(t *testing.T) {
	const advice = "go install golang.org/x/tools/gopls@latest"
	s := newShop(t)
	s.Env = append(s.Env, "PATH="+t.TempDir())
	assert.Contains(t, s.exits(s.Run("gopls", "version"), 2).Stderr, advice)

	server := s.Command("gopls")
	server.Stdin = strings.NewReader("Content-Length: 30\r\n\r\n" + `{"id":1,"method":"initialize"}`)
	reply, err := server.Output()
	require.Error(t, err)
	assert.Regexp(t, `"id":1,"error":.*`+advice, string(reply))
}
