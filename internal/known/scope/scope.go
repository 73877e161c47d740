// Package scope decides which dependencies the analysis reads. The decision
// needs no parsing, and is the same in every host.
package scope

import (
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/known/library"
)

// Size limits for a dependency's source, in bytes. A larger package is an SDK
// or a protocol engine, and its calls count as operations of their own.
const (
	maxHelper = 48 << 10
	maxClient = 160 << 10
)

// helperName matches the paths of retry helpers. One that never waits does not import time.
var helperName = regexp.MustCompile(`(?i)retry|retrier|/try\b|backoff`)

// ReadsDependency reports whether the function bodies of a package in another
// module matter, given its direct imports and the size of its Go files.
func ReadsDependency(importPath string, imports []string, size int64) bool {
	row, known := library.Find(importPath)
	switch {
	case known && !row.Source:
		return false
	case known && row.Dir == "":
		return true
	case slices.Contains(imports, "net/http"):
		return size <= maxClient
	case slices.Contains(imports, "time"), helperName.MatchString(importPath):
		return size <= maxHelper
	}
	return false
}

// ReadsOffline is ReadsDependency for a package of the user's own that cannot reach
// the network through its imports. It may still dial, wait, or judge a status.
func ReadsOffline(imports []string, size int64) bool {
	return size <= maxHelper || slices.Contains(imports, "time") || slices.Contains(imports, "net")
}
