package kitcopy

import (
	"bytes"
	"go/ast"
	gofmt "go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// module is the root directory of a user's module.
type module string

func newModule(t *testing.T) module {
	m := module(t.TempDir())
	require.NoError(t, os.WriteFile(filepath.Join(string(m), "go.mod"), []byte("module example.com/old\n\ngo 1.16\n"), 0o644))
	return m
}

func moduleWithCopy(t *testing.T) module {
	m := newModule(t)
	require.NotEmpty(t, m.write(t))
	return m
}

func (m module) path(name string) string { return filepath.Join(string(m), Dir, name) }

func (m module) write(t *testing.T) []string {
	written, err := Write(string(m))
	require.NoError(t, err)
	return written
}

func (m module) read(t *testing.T, name string) []byte {
	content, err := os.ReadFile(m.path(name))
	require.NoError(t, err)
	return content
}

func (m module) put(t *testing.T, name string, content []byte) {
	require.NoError(t, os.WriteFile(m.path(name), content, 0o644))
}

func TestCopyHoldsEverySourceFile(t *testing.T) {
	originals, err := installed(filepath.Join("..", "..", "..", "retrykit"))
	require.NoError(t, err)
	copies, err := installed(moduleWithCopy(t).path(""))
	require.NoError(t, err)
	require.Equal(t, slices.Sorted(maps.Keys(originals)), slices.Sorted(maps.Keys(copies)))

	for name, content := range copies {
		assert.True(t, bytes.HasSuffix(content, normalize(originals[name])), name)
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ParseComments)
		require.NoError(t, err)
		assert.True(t, ast.IsGenerated(file), name)
		assert.NotContains(t, file.Doc.Text(), "DO NOT EDIT", name)
		formatted, err := gofmt.Source(content)
		require.NoError(t, err)
		assert.Equal(t, string(content), string(formatted), "gofmt must not count as an edit")
	}
}

func TestCopyWorksUnderAnOldGoLine(t *testing.T) {
	const program = `package main

import (
	"context"
	"fmt"

	"example.com/old/internal/retrykit"
)

func main() {
	fmt.Print(len(retrykit.NewKey()), retrykit.Sleep(context.Background(), retrykit.Jitter(1)))
}
`
	m := moduleWithCopy(t)
	require.NoError(t, os.WriteFile(filepath.Join(string(m), "main.go"), []byte(program), 0o644))
	goCommand := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = string(m), append(os.Environ(), "GOWORK=off", "GOFLAGS=")
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	assert.Empty(t, goCommand("vet", "./..."))
	assert.Equal(t, "36 <nil>", goCommand("run", "."))
}

func TestPlanWritesNothing(t *testing.T) {
	m := newModule(t)
	changes, err := Plan(string(m))
	require.NoError(t, err)
	assert.NoDirExists(t, m.path(""))

	written := m.write(t)
	require.Len(t, changes, len(written))
	for i, change := range changes {
		assert.Equal(t, Change{Path: written[i], New: m.read(t, filepath.Base(written[i]))}, change)
	}
}

func TestCurrentCopyIsLeftAlone(t *testing.T) {
	m := moduleWithCopy(t)
	assert.Empty(t, m.write(t))

	m.put(t, "backoff.go", append([]byte("\ufeff"), bytes.ReplaceAll(m.read(t, "backoff.go"), []byte("\n"), []byte("\r\n"))...))
	m.put(t, "mine_test.go", []byte("package retrykit\n"))
	m.put(t, "README", []byte("notes\n"))
	assert.Empty(t, m.write(t))
}

func TestOlderCopyIsUpgraded(t *testing.T) {
	m := moduleWithCopy(t)
	current := m.read(t, "backoff.go")
	m.put(t, "backoff.go", stamp(format, []byte("package retrykit\n")))
	m.put(t, "retired.go", stamp(format, []byte("package retrykit\n")))
	require.NoError(t, os.Remove(m.path("newkey.go")))

	assert.Equal(t, []string{m.path("newkey.go"), m.path("backoff.go"), m.path("retired.go")}, m.write(t))
	assert.Equal(t, current, m.read(t, "backoff.go"))
	assert.FileExists(t, m.path("newkey.go"))
	assert.NoFileExists(t, m.path("retired.go"))
}

func TestNewerCopyIsNotDowngraded(t *testing.T) {
	m := moduleWithCopy(t)
	m.put(t, "backoff.go", stamp(format+1, []byte("package retrykit\n")))
	assert.Empty(t, m.write(t))
}

func TestUsersWorkIsRefused(t *testing.T) {
	m := moduleWithCopy(t)
	edited := bytes.Replace(m.read(t, "backoff.go"), []byte("500 *"), []byte("100 *"), 1)
	m.put(t, "backoff.go", edited)
	m.put(t, "newkey.go", nil)
	m.put(t, "mine.go", []byte("package retrykit\n"))
	require.NoError(t, os.Mkdir(m.path("folder.go"), 0o755))
	require.NoError(t, os.Remove(m.path("do.go")))

	written, err := Write(string(m))
	assert.ErrorIs(t, err, ErrEdited)
	assert.ErrorIs(t, err, ErrForeign)
	assert.ErrorContains(t, err, m.path("backoff.go")+" was edited")
	for _, name := range []string{"newkey.go", "mine.go", "folder.go"} {
		assert.ErrorContains(t, err, m.path(name)+" was not written by retrylint")
	}
	assert.Empty(t, written)
	assert.Equal(t, edited, m.read(t, "backoff.go"))
	assert.NoFileExists(t, m.path("do.go"))
}

func TestLinkOutOfTheModuleIsNotFollowed(t *testing.T) {
	m, outside := newModule(t), t.TempDir()
	require.NoError(t, os.Symlink(outside, filepath.Join(string(m), "internal")))
	_, err := Write(string(m))
	assert.ErrorContains(t, err, "cannot write within the module")
	assert.NoDirExists(t, filepath.Join(outside, "retrykit"))
}

func TestDirectoryMustBeAModule(t *testing.T) {
	_, err := Write(t.TempDir())
	assert.ErrorContains(t, err, "is not the root of a module")
}
