package plugin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func TestPatternsStartWhereTheConfigurationIs(t *testing.T) {
	p := clitest.NewProject(t, "", "-- svc/.golangci.yml --\n-- svc/legacy/main.go --\n-- ci/lint.yml --\n")
	for _, test := range []struct{ dir, args, want string }{
		{"svc", "run ./...", "svc"},
		{"svc/legacy", "run", "svc"},
		{".", "run --timeout 5m ./svc/...", "svc"},
		{".", "run svc/legacy/main.go", "svc"},
		{".", "run -c svc/.golangci.yml ./...", "svc"},
		{"svc", "run --config=../ci/lint.yml", "ci"},
		{"svc", "run -c../ci/lint.yml", "ci"},
		{".", "run ./...", "."},
	} {
		assert.Equal(t, p.Path(test.want), configDir(p.Path(test.dir), strings.Fields(test.args)), "%v", test)
	}
}
