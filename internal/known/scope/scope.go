// Package scope decides which dependencies the analysis reads. The decision
// needs no parsing, and is the same in every host.
package scope

import "slices"

// Size limits for a dependency's source, in bytes. A larger package is an SDK
// or a protocol engine, and its calls count as operations of their own.
const (
	maxHelper = 48 << 10
	maxClient = 160 << 10
)

// ReadsDependency reports whether the function bodies of a package in another
// module matter, given its direct imports and the size of its Go files.
func ReadsDependency(imports []string, size int64) bool {
	switch {
	case slices.Contains(imports, "net/http"):
		return size <= maxClient
	case slices.Contains(imports, "time"):
		return size <= maxHelper
	}
	return false
}

// ReadsOffline is ReadsDependency for a package of the user's own that cannot reach
// the network through its imports. It may still dial, wait, or judge a status.
func ReadsOffline(imports []string, size int64) bool {
	return size <= maxHelper || slices.Contains(imports, "time") || slices.Contains(imports, "net")
}
