// Package model finds the sends and retries of a package, for the rules to query.
package model

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// Analyzer builds the model of a package. It reports nothing itself.
var Analyzer = &analysis.Analyzer{
	Name:       "retrymodel",
	Doc:        "find the sends and retries of a package",
	Run:        func(*analysis.Pass) (any, error) { return new(Result), nil },
	ResultType: reflect.TypeFor[*Result](),
}

// Result is the model of one package.
type Result struct {
	Skipped []Skip
}

// A Skip is a function whose analysis was given up.
type Skip struct {
	Pos    token.Pos
	Func   string
	Reason string
}
