// Package retrylint holds the source of package retrykit, for the command to
// copy into other modules. It sits here because go:embed cannot look upward, and
// is not meant for use elsewhere.
//
// The linter is in cmd/retrylint, its rules in analyzers, and the retry helper
// in retrykit.
package retrylint

import "embed"

// HelperSource holds the Go files of retrykit and retrytest.
//
//go:embed retrykit/*.go retrykit/retrytest/*.go
var HelperSource embed.FS
