package cli

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"
)

// uncachedFacts is the name of the file of facts, where evadeVetCache has moved it into a directory.
const uncachedFacts = "facts"

// evadeVetCache keeps the go command from caching a run that could later hide findings. It rewrites the given vet.cfg.
//
// The go command of Go 1.26 has one cache key for a package that it vets and for the same package as a mere import,
// which prints nothing. So after "go vet ./a", where a imports b, "go vet ./..." would replay that silence for b.
// To print the findings of imports would fail runs for packages that they do not name, and a new key for each run
// would analyse the standard library each time.
//
// So the facts of such an import go into a directory, in the place of their file. The go command cannot cache a
// directory, but it still hands the path to the importers. It cannot hash one either, so they must do the same.
func evadeVetCache(name string) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	var unit unitchecker.Config
	if err := json.Unmarshal(data, &unit); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}

	own := unit.ModulePath != "" && unit.ModuleVersion == "" // Go 1.26 has no Config.Module
	evade := unit.VetxOnly && own && !hasInternalTests(unit)
	for path, facts := range unit.PackageVetx {
		if info, err := os.Stat(facts); err == nil && info.IsDir() {
			unit.PackageVetx[path], evade = filepath.Join(facts, uncachedFacts), true
		}
	}
	if !evade {
		return nil
	}

	if err := os.Mkdir(unit.VetxOutput, 0o777); err != nil {
		return err
	}
	unit.VetxOutput = filepath.Join(unit.VetxOutput, uncachedFacts)
	if data, err = json.Marshal(unit); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}

// hasInternalTests reports whether a package has _test.go files of its own.
// The go command vets it together with those, and so under another key than it has as an import.
func hasInternalTests(unit unitchecker.Config) bool {
	entries, _ := os.ReadDir(unit.Dir) // to see no tests only costs time
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := filepath.Join(unit.Dir, entry.Name())
		hidden := strings.IndexAny(entry.Name(), "._") == 0
		if !strings.HasSuffix(name, "_test.go") || hidden || slices.Contains(unit.IgnoredFiles, name) {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly)
		return err == nil && !strings.HasSuffix(file.Name.Name, "_test")
	})
}
