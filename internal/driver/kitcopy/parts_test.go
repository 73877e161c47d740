package kitcopy

import (
	"archive/zip"
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var stdlib = importer.Default()

// use gives the copy the names, as -fix does, and returns the files that this changed.
func (m module) use(t *testing.T, names ...string) (changed []string) {
	changes, err := PlanFor(string(m), names, nil)
	require.NoError(t, err)
	require.NoError(t, Apply(changes))
	for _, change := range changes {
		changed = append(changed, filepath.Base(change.Path))
	}
	return changed
}

// exports type-checks the copy, and returns its exported names.
func (m module) exports(t *testing.T) []string {
	dir, err := build.ImportDir(m.path(""), 0)
	require.NoError(t, err)
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range dir.GoFiles {
		file, err := parser.ParseFile(fset, m.path(name), nil, 0)
		require.NoError(t, err)
		files = append(files, file)
	}
	pkg, err := (&types.Config{Importer: stdlib, GoVersion: "go1.16"}).Check("retrykit", fset, files, nil)
	require.NoError(t, err)
	return slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) })
}

// moduleWithFormat returns a module with the copy that retrylint init wrote in an earlier format.
func moduleWithFormat(t *testing.T, version int) module {
	m := newModule(t)
	archive, err := zip.OpenReader(filepath.Join("testdata", fmt.Sprintf("format%d.zip", version)))
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(string(m), archive))
	require.NoError(t, archive.Close())
	return m
}

func TestEachNameBuildsAlone(t *testing.T) {
	for _, name := range moduleWithCopy(t).exports(t) {
		m := newModule(t)
		m.use(t, name)
		assert.Contains(t, m.exports(t), name)
		assert.Empty(t, m.use(t, name), name)
	}
}

func TestCommonPiecesAreOneShortFile(t *testing.T) {
	for name, lines := range map[string]int{"Jitter": 25, "Hopeless": 25, "NewKey": 25, "Sleep": 25, "Backoff": 30} {
		m := newModule(t)
		changed := m.use(t, name)
		require.Len(t, changed, 1, name)
		assert.LessOrEqual(t, bytes.Count(m.read(t, changed[0]), []byte("\n")), lines, name)
	}
}

func TestPartsAreAddedAsNeeded(t *testing.T) {
	m := newModule(t)
	assert.Equal(t, []string{"jitter.go"}, m.use(t, "Jitter"))
	assert.Equal(t, []string{"cap.go", "retryafter.go"}, m.use(t, "RetryAfter"), "what is needed comes first")
	assert.Equal(t, []string{"Cap", "Jitter", "RetryAfter"}, m.exports(t))

	assert.NotContains(t, m.write(t), m.path("jitter.go"))
	assert.Empty(t, m.use(t, "Sleep"), "a whole copy stays whole")
}

func TestEarlierFormatsAreBroughtUpToDate(t *testing.T) {
	for version := 1; version < format; version++ {
		for name, upgrade := range map[string]func(module){
			"init": func(m module) { m.write(t) },
			"fix":  func(m module) { m.use(t, "Jitter") },
		} {
			m := moduleWithFormat(t, version)
			released := m.exports(t)
			m.put(t, "call.go", bytes.ReplaceAll(m.read(t, "call.go"), []byte("\n"), []byte("\r\n")))
			upgrade(m)
			assert.Subset(t, append(m.exports(t), "WithStrictRetryAfter"), released, name)
			files, err := installed(m.path(""))
			require.NoError(t, err)
			current, err := retrykit.parts()
			require.NoError(t, err)
			for file, content := range files {
				assert.Equal(t, string(current[file].content), string(content), name)
			}
		}
	}
}

func TestCopyStaysWhileARetiredNameIsUsed(t *testing.T) {
	for version := 1; version < format; version++ {
		m := moduleWithFormat(t, version)
		user := filepath.Join(string(m), "client.go")
		require.NoError(t, os.WriteFile(user, []byte("package old\n\nvar _ = kit.WithStrictRetryAfter()\n"), 0o644))

		_, err := Write(string(m))
		assert.ErrorIs(t, err, ErrRetired)
		assert.ErrorContains(t, err, user)
		m.use(t, "Jitter", "Hopeless")
		assert.Subset(t, m.exports(t), []string{"Hopeless", "WithStrictRetryAfter"})

		require.NoError(t, os.Remove(user))
		m.write(t)
		assert.NotContains(t, m.exports(t), "WithStrictRetryAfter")
	}
}

func TestEditedCopyGainsOnlyWhatItLacks(t *testing.T) {
	m := moduleWithFormat(t, 1)
	m.put(t, "wait.go", append(m.read(t, "wait.go"), "\n// mine\n"...))
	assert.Empty(t, m.use(t, "Jitter", "Bounded"))

	m = newModule(t)
	m.use(t, "Cap")
	edited := bytes.Replace(m.read(t, "cap.go"), []byte("15 *"), []byte("5 *"), 1)
	m.put(t, "cap.go", edited)
	assert.Equal(t, []string{"retryafter.go"}, m.use(t, "RetryAfter"))
	assert.Equal(t, edited, m.read(t, "cap.go"))
	assert.Equal(t, []string{"Cap", "RetryAfter"}, m.exports(t))
}

func TestEditAfterPlanningIsKept(t *testing.T) {
	m := moduleWithFormat(t, 1)
	changes, err := PlanFor(string(m), []string{"Jitter"}, nil)
	require.NoError(t, err)
	m.put(t, "wait.go", []byte("package retrykit // mine\n"))
	assert.ErrorContains(t, Apply(changes), "wait.go has changed")
	assert.NoFileExists(t, m.path("jitter.go"))
}

func TestUses(t *testing.T) {
	for source, want := range map[string][]string{
		`import "m/retrykit"; var _ = retrykit.Jitter(time.Second) // retrykit.Do`: {"Jitter"},
		`import kit "m/retrykit"; var _, _ = kit.Sleep, retrykit.Do`:               {"Sleep"},
		`import . "m/retrykit"; var _ = len(NewKey())`:                             {"NewKey"},
		`import "other/retrykit"; var _ = retrykit.Jitter`:                         nil,
	} {
		assert.Equal(t, want, Uses([]byte("package p; "+source), "m/retrykit"), source)
	}
}
