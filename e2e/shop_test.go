//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// A shop is a scratch copy of the fixture module. Its Run method runs retrylint.
type shop struct {
	*clitest.Project
	t *testing.T
}

// A finding is what every host must say alike.
type finding struct {
	File          string // from the module's root
	Line, Column  int
	Rule, Message string
	Fixable       bool
}

func newShop(t *testing.T) *shop { return newShopFor(t, retrylintPath(t)) }

func newShopFor(t *testing.T, retrylint string) *shop {
	s := &shop{clitest.NewProject(t, retrylint, readFile(t, "testdata/shop.txtar")), t}
	s.Write(".golangci.yml", readFile(t, "../examples/golangci-lint/.golangci.yml"))
	s.Env = []string{"RETRYLINT_CACHE=" + t.TempDir(), "GOLANGCI_LINT_CACHE=" + t.TempDir(), "GOPLSCACHE=" + filepath.Join(scratch, "gopls")}
	s.Env = append(s.Env, withoutTelemetry(t)...)
	return s
}

// copyKit writes retrykit into the module. Until then, a host that cannot create files lacks the fixes that import it.
func (s *shop) copyKit() { succeed(s.t, s.Run("init")) }

// sources returns the names of the module's own Go files.
func (s *shop) sources() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Files())), func(name string) bool {
		return !strings.HasSuffix(name, ".go") ||
			strings.HasPrefix(name, "third_party/") || strings.HasPrefix(name, "vendor/") || strings.HasPrefix(name, "internal/retrykit/")
	})
}

// wanted returns the places that the "// want" comments name.
func (s *shop) wanted() (places []string) {
	for _, name := range s.sources() {
		for i, line := range strings.Split(s.Read(name), "\n") {
			_, rules, _ := strings.Cut(line, "// want ")
			for rule := range strings.FieldsSeq(rules) {
				places = append(places, finding{File: name, Line: i + 1, Rule: rule}.place())
			}
		}
	}
	return places
}

func (f finding) place() string { return fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Rule) }

func places(findings []finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.place())
	}
	return all
}

// fixable returns the findings that carry a fix.
func fixable(findings []finding) []finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return !f.Fixable })
}

var position = regexp.MustCompile(`^(.*):(\d+):(\d+)$`)

// findingAt starts a finding from a position with an absolute file name.
func (s *shop) findingAt(posn string) finding {
	parts := position.FindStringSubmatch(posn)
	require.NotNil(s.t, parts, posn)
	file, err := filepath.Rel(s.Dir, parts[1])
	require.NoError(s.t, err)
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	return finding{File: filepath.ToSlash(file), Line: line, Column: column}
}

// exits requires one of the given exit statuses.
func (s *shop) exits(o clitest.Outcome, statuses ...int) clitest.Outcome {
	s.t.Helper()
	require.Contains(s.t, statuses, o.Exit, "%s%s", o.Stdout, o.Stderr)
	return o
}

// builds requires the module to compile.
func (s *shop) builds() {
	s.t.Helper()
	succeed(s.t, s.Exec("go", "build", "./..."))
}
