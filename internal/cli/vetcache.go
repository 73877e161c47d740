package cli

import (
	"encoding/json"
	"errors"
	"os"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

// The go command of Go 1.26 has one cache key for a package that it vets and for the same package as a mere import,
// which prints nothing. So after "go vet ./a", where a imports b, "go vet ./..." would replay that silence for b.
// To print the findings of imports would fail runs for packages that they do not name, and a new key for each run
// would analyse the standard library each time.
//
// So an import that has findings leaves a directory where the go command expects its file of facts, and writes the
// facts beside it. The go command cannot cache a directory, but it still hands the path to the importers.
// It cannot hash one either, so their keys would miss a change of the facts, and they must do the same.

// factsSuffix is added to the name that the go command expects, to give the file that the facts are written to.
const factsSuffix = ".facts"

// A vetCache decides whether the go command may cache the run on one package.
type vetCache struct {
	evade func() error // keeps the run out of the cache; nil if what it finds makes no difference
}

// redirectFacts changes where a unit reads and writes its facts, both in unit and in its vet.cfg.
func redirectFacts(unit *unitchecker.Config, cfg string) (vetCache, error) {
	importsUncached := false
	for path, facts := range unit.PackageVetx {
		if info, err := os.Stat(facts); err == nil && info.IsDir() {
			unit.PackageVetx[path], importsUncached = facts+factsSuffix, true
		}
	}
	hidesFindings := unit.VetxOnly && !isForeign(unit)
	if !importsUncached && !hidesFindings {
		return vetCache{}, nil
	}

	expected := unit.VetxOutput
	unit.VetxOutput += factsSuffix
	data, err := json.Marshal(unit)
	if err != nil {
		return vetCache{}, err
	}
	if err := errors.Join(os.WriteFile(cfg, data, 0o666), os.WriteFile(unit.VetxOutput, nil, 0o666)); err != nil {
		return vetCache{}, err
	}
	if importsUncached {
		return vetCache{}, os.Mkdir(expected, 0o777)
	}

	// Package unitchecker exits once it has written the facts, so a link has to bring them to the go command.
	if err := os.Link(unit.VetxOutput, expected); err != nil {
		return vetCache{}, os.Mkdir(expected, 0o777) // not every file system has links
	}
	evade := func() error { return errors.Join(os.Remove(expected), os.Mkdir(expected, 0o777)) }
	return vetCache{evade: sync.OnceValue(evade)}, nil
}

// watch keeps the run out of the cache if an analyzer reports something, or fails.
func (c vetCache) watch(a *analysis.Analyzer) {
	if c.evade == nil {
		return
	}
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		found := false
		watched := *pass
		watched.Report = func(analysis.Diagnostic) { found = true } // an import's findings are not printed
		result, err := run(&watched)
		if found || err != nil {
			err = errors.Join(err, c.evade())
		}
		return result, err
	}
}
