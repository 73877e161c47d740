//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// command is retrylint by itself, with some flags.
type command []string

func (c command) findings(s *shop) []finding {
	return s.parseJSON(s.exits(s.Run(slices.Concat(c, []string{"-json", "./..."})...), 0, 1).Stdout)
}

func (c command) fix(s *shop) {
	s.exits(s.Run(slices.Concat(c, []string{"-fix", "./..."})...), 0, 1)
}

// parseJSON reads the JSON of go/analysis, of which go vet prints one document for each package.
func (s *shop) parseJSON(text string) (findings []finding) {
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var packages map[string]map[string][]struct {
			Posn, Message string
			Fixes         []json.RawMessage `json:"suggested_fixes"`
		}
		require.NoError(s.t, decoder.Decode(&packages), text)
		for _, rules := range packages {
			for rule, diagnostics := range rules {
				for _, d := range diagnostics {
					f := s.findingAt(d.Posn)
					f.Rule, f.Message, f.Fixable = rule, d.Message, len(d.Fixes) > 0
					findings = append(findings, f)
				}
			}
		}
	}
	return findings
}
