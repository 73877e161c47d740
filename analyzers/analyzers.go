// Package analyzers lists retrylint's analyzers, for a host to run.
package analyzers

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers/directive"
)

var rules = []*analysis.Analyzer{}

var all = append(slices.Clip(rules), directive.New(rules))

// All returns every rule, and last the analyzer that checks ignore comments.
func All() []*analysis.Analyzer { return slices.Clone(all) }
