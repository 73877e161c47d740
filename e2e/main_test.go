//go:build e2e

// Package e2e tests retrylint where people meet it: installed, and inside the real go vet,
// golangci-lint and gopls. Building the last two takes minutes, hence the build tag.
package e2e

import (
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// scratch is a directory that lasts for the whole run.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "e2e"); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(scratch); err != nil {
		log.Print(err)
	}
}

// The programs under test. Each is built from this checkout, into its bin directory, when first needed.
var (
	retrylintPath = built("retrylint", "build", "-o", "bin/", "./cmd/retrylint")
	golangciPath  = built("golangci-lint", "run", "./plugin/buildhost", "golangci-lint")
	goplsPath     = built("gopls", "run", "./plugin/buildhost", "gopls")
)

func built(name string, goArgs ...string) func(*testing.T) string {
	build := sync.OnceValues(func() (string, error) {
		cmd := exec.Command("go", goArgs...)
		cmd.Dir = ".."
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
		}
		return filepath.Abs(filepath.Join("..", "bin", executable(name)))
	})
	return func(t *testing.T) string {
		path, err := build()
		require.NoError(t, err)
		return path
	}
}

// withoutTelemetry returns an environment in which gopls keeps no counts, and so sends none. It has that effect where XDG_CONFIG_HOME has any.
func withoutTelemetry(t *testing.T) []string {
	config := clitest.NewProject(t, "go", "-- go/telemetry/mode --\noff")
	return []string{"XDG_CONFIG_HOME=" + config.Dir, "GOENV=" + succeed(t, config.Run("env", "GOENV"))}
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func readFile(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// succeed requires exit status 0, and returns the standard output.
func succeed(t *testing.T, o clitest.Outcome) string {
	t.Helper()
	require.Zero(t, o.Exit, "%s%s", o.Stdout, o.Stderr)
	return strings.TrimSpace(o.Stdout)
}
