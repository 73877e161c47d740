package main

import (
	"log"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

// lintProject runs the binary in each module of a project that has a labelled file.
// A package that does not load is logged, and its labels count as missed.
func lintProject(binary, checkout string, labels []label) ([]lint.Finding, error) {
	modules := map[string]bool{}
	for _, l := range labels {
		modules[lint.ModuleOf(checkout, l.file)] = true
	}
	var found []lint.Finding
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		result, err := lint.Run(binary, checkout, module, "./...")
		if err != nil {
			return nil, err
		}
		for _, failure := range result.Errors {
			log.Printf("%s: %s", checkout, failure)
		}
		found = append(found, slices.Compact(result.Findings)...)
	}
	return found, nil
}
