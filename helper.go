// Package retrylint holds the source of package retrykit, for the command to
// copy into other modules. It sits here because go:embed cannot look upward, and
// is not meant for use elsewhere.
//
// The linter is in cmd/retrylint, its rules in analyzers, and the retry helper
// in retrykit.
package retrylint

import "embed"

// HelperSource holds the files of the retrykit directory, without its tests.
//
//go:embed retrykit/attempt.go retrykit/bounded.go retrykit/breaker.go retrykit/budget.go
//go:embed retrykit/call.go retrykit/classify.go retrykit/do.go retrykit/doc.go
//go:embed retrykit/error.go retrykit/failure.go retrykit/inner.go retrykit/key.go retrykit/policy.go
//go:embed retrykit/retryafter.go retrykit/rewind.go retrykit/transport.go retrykit/wait.go
//go:embed retrykit/response.go retrykit/vigil.go retrykit/watchdog.go
var HelperSource embed.FS
