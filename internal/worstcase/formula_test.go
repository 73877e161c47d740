package worstcase

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFormulaIsFittedToTheCounts(t *testing.T) {
	n := &Setting{origin: origin{names: []string{member + "shop/api.Client.Max"}}}
	m := &Setting{origin: origin{names: []string{member + "shop/jobs.Runner.Max"}}}
	fitTo := func(count func(n, m float64) float64) string {
		var byN, byM series
		for i, probe := range probes {
			byN[i], byM[i] = count(probe, probes[0]), count(probes[0], probe)
		}
		if f := fit([]*Setting{n, m}, []series{byN, byM}); f != nil {
			return f.String()
		}
		return "none"
	}
	for want, count := range map[string]func(n, m float64) float64{
		"Max":                                func(n, _ float64) float64 { return n },
		"Max-1":                              func(n, _ float64) float64 { return n - 1 },
		"2×Max+1":                            func(n, _ float64) float64 { return 2*n + 1 },
		"4×(Max+1)³":                         func(n, _ float64) float64 { return 4 * (n + 1) * (n + 1) * (n + 1) },
		"Max×(Max+1)":                        func(n, _ float64) float64 { return n * (n + 1) },
		"(api.Client.Max+1)×jobs.Runner.Max": func(n, m float64) float64 { return (n + 1) * m },
	} {
		assert.Equal(t, want, fitTo(count))
	}
	assert.Equal(t, "none", fitTo(func(n, m float64) float64 { return n + m }), "a sum is no product")
	assert.Equal(t, "none", fitTo(func(n, _ float64) float64 { return min(n, 4) }), "a ceiling")
}
