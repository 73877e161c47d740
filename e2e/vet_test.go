//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// vet is go vet with retrylint as its tool, and some flags.
type vet []string

func (v vet) run(s *shop, args ...string) clitest.Outcome {
	return s.Exec("go", slices.Concat([]string{"vet", "-vettool=" + retrylintPath(s.t)}, v, args)...)
}

func (v vet) findings(s *shop) []finding {
	found := s.parseJSON(succeed(s.t, v.run(s, "-json", "./...")))
	for i, f := range found {
		_, message, _ := strings.Cut(f.Message, ": ") // after the level
		found[i].Message = strings.TrimSuffix(message, " ("+f.Rule+")")
	}
	return found
}

func (v vet) fix(s *shop) { succeed(s.t, v.run(s, "-fix", "./...")) }

func TestVetTakesTheCommandsFlags(t *testing.T) {
	s := newShop(t)
	flags := []string{"-strict", "-tests", "-nokey=false", "-helper=example.com/shop/kit"}
	assert.ElementsMatch(t, command(flags).findings(s), vet(flags).findings(s))
}

// Go 1.26 would reuse what it cached for a package as an import, which has no findings, when it is named later.
func TestVetReportsAPackageThatWasAnImportBefore(t *testing.T) {
	s := newShop(t)
	assert.NotContains(t, s.exits(vet{}.run(s, "./cmd/shop"), 1).Stderr, "stock.go:")
	assert.Regexp(t, `stock.go:\d+:\d+: error: PUT /levels is retried .* \(bodyreuse\)`, s.exits(vet{}.run(s, "./stock"), 1).Stderr)
	assert.ElementsMatch(t, s.wanted(), places(vet{}.findings(s)), "after runs on single packages")
}

// A package with tests of its own is vetted with them, and is a mere import without them, also under ./...
func TestVetReportsAPackageWhoseTestsAreGone(t *testing.T) {
	s := newShop(t)
	s.Write("stock/stock_test.go", "//go:build integration\n\npackage stock\n")
	assert.ElementsMatch(t, s.wanted(), places(vet{"-tags=integration"}.findings(s)), "with the tests")
	assert.ElementsMatch(t, s.wanted(), places(vet{}.findings(s)), "without them")
}

func TestVetCachesImportsWithoutFindings(t *testing.T) {
	s := newShop(t)
	s.exits(vet{}.run(s, "./orders"), 1)
	again := s.exits(vet{"-x"}.run(s, "./orders"), 1).Stderr
	assert.NotContains(t, again, "vet.cfg")
	assert.Contains(t, again, "(notimeout)", "it needs the facts of both imports")
}

func TestGoFixMakesVetsEdits(t *testing.T) {
	byVet, byFix := newShop(t), newShop(t)
	byVet.copyKit()
	byFix.copyKit()
	vet{}.fix(byVet)
	succeed(t, byFix.Exec("go", "fix", "-fixtool="+retrylintPath(t), "./..."))
	assert.Contains(t, byFix.Read("pay/pay.go"), "retrykit.")
	assert.Equal(t, byVet.Files(), byFix.Files())
}

func TestVetRefusesFaultySettings(t *testing.T) {
	s := newShop(t)
	s.Write(".retrylint.yml", "strikt: true\n")
	assert.Contains(t, s.exits(vet{}.run(s, "./..."), 1).Stderr, `line 1: unknown key "strikt"`)
}
