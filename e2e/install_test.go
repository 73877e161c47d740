//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// release is the version that the tests publish, to a directory of their own.
var release = module.Version{Path: "github.com/retrylint/retrylint", Version: "v0.99.0"}

// A workflow is the example for GitHub Actions.
type workflow struct {
	Jobs struct {
		Retrylint struct {
			Env   map[string]string
			Steps []struct{ Run string }
		}
	}
}

// publishToGit makes the machine's checkout a repository, and points the go command at that as the example workflow does.
func publishToGit(t *testing.T, m *clitest.Project) (example workflow) {
	checkout := m.In("checkout")
	for _, args := range []string{"init", "add .", "commit -m release", "tag " + release.Version} {
		succeed(t, checkout.Exec("git", strings.Fields("-c user.name=test -c user.email=test@example.com "+args)...))
	}
	text := strings.ReplaceAll(readFile(t, "../examples/github-actions/retrylint.yml"), "https://git.example.com/you/retrylint", fileURL(checkout.Dir))
	require.NoError(t, yaml.Unmarshal([]byte(text), &example))
	for name, value := range example.Jobs.Retrylint.Env {
		m.Env = append(m.Env, name+"="+value)
	}
	return example
}

func TestInstallFromGit(t *testing.T) {
	m := newMachine(t)
	example := publishToGit(t, m)

	t.Run("as a tool", func(t *testing.T) {
		s := newShopFor(t, "go")
		s.Env = append(s.Env, m.Env...)
		succeed(t, s.Run("get", "-tool", release.Path+"/cmd/retrylint@latest"))
		assert.Equal(t, "retrylint "+release.Version, succeed(t, s.Run("tool", "retrylint", "version")))

		steps := example.Jobs.Retrylint.Steps
		annotations := s.exits(s.Exec("sh", "-c", steps[len(steps)-1].Run), 1).Stdout
		assert.Contains(t, annotations, "::error file=pay/pay.go")

		s.exits(s.Run("tool", "retrylint", "-fix"), 1)
		assert.Contains(t, s.Read("pay/pay.go"), `"example.com/shop/internal/retrykit"`, "the program does not come to depend on its tool")
		s.builds()
	})
	t.Run("as a binary", func(t *testing.T) { installAndUse(t, m) })
}

func TestInstallFromModuleZip(t *testing.T) {
	m := newMachine(t)
	var archive strings.Builder
	require.NoError(t, zip.CreateFromDir(&archive, release, m.Path("checkout")))
	versions := "proxy/" + release.Path + "/@v/"
	m.Write(versions+"list", release.Version)
	m.Write(versions+release.Version+".info", fmt.Sprintf(`{"Version": %q}`, release.Version))
	m.Write(versions+release.Version+".mod", m.Read("checkout/go.mod"))
	m.Write(versions+release.Version+".zip", archive.String())
	installAndUse(t, m)
}

// newMachine returns a directory with a copy of this module in checkout/, and an empty module cache.
// The go command there gets modules from proxy/ or from the real module cache, and never from the network.
func newMachine(t *testing.T) *clitest.Project {
	here := clitest.NewProject(t, "go", "")
	here.Dir, here.Env = "..", []string{"GOPROXY=" + os.Getenv("GOPROXY")}
	succeed(t, here.Run("mod", "download"))
	downloads := filepath.Join(succeed(t, here.Run("env", "GOMODCACHE")), "cache", "download")

	m := clitest.NewProject(t, "go", "")
	listed := succeed(t, here.Exec("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		if _, err := os.Stat(here.Path(name)); err == nil { // git also lists what has just been deleted
			m.Write("checkout/"+name, here.Read(name))
		}
	}
	m.Env = []string{
		"GOPROXY=" + fileURL(m.Path("proxy")) + "," + fileURL(downloads), "GOSUMDB=off",
		"GOMODCACHE=" + m.Path("modules"), "GOFLAGS=-modcacherw -trimpath", "GIT_CONFIG_GLOBAL=" + os.DevNull,
	}
	return m
}

// installAndUse installs the release, deletes every copy of its source, and then uses the binary.
func installAndUse(t *testing.T, m *clitest.Project) {
	bin := t.TempDir()
	m.Env = append(m.Env, "GOBIN="+bin)
	succeed(t, m.Run("install", release.Path+"/cmd/retrylint@"+release.Version))
	require.NoError(t, os.RemoveAll(m.Dir))

	s := newShopFor(t, filepath.Join(bin, executable("retrylint")))
	assert.Equal(t, "retrylint "+release.Version, succeed(t, s.Run("version")))
	assert.Contains(t, succeed(t, s.Run("explain", "nokey")), "Idempotency-Key")

	found := command{}.findings(s)
	assert.ElementsMatch(t, s.wanted(), places(found))
	require.NotEmpty(t, fixable(found))

	succeed(t, s.Run("init"))
	assert.FileExists(t, s.Path("internal/retrykit/do.go"))
	command{}.fix(s)
	assert.Empty(t, fixable(command{}.findings(s)))
	s.builds()
}
