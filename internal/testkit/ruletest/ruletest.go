// Package ruletest compares findings with the want comments of fixtures.
//
// The comments are those of analysistest: after the word want, a quoted regular expression for each
// finding on the line. That package runs one analyzer a load, and checks the whole standard library each time.
package ruletest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/settings"
)

// Lint runs analyzers on packages of the module in dir, which must all load.
func Lint(t *testing.T, dir string, set settings.Settings, analyzers []*analysis.Analyzer, patterns ...string) *lint.Result {
	t.Helper()
	result, err := lint.Do(lint.Job{Config: load.Config{Dir: dir, Patterns: patterns}, Settings: set, Analyzers: analyzers, Live: true})
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	return result
}

// Said returns the findings by file and line, each as "message (rule)".
func Said(result *lint.Result) map[string]map[int][]string {
	said := map[string]map[int][]string{}
	for _, f := range result.Findings {
		file, line := f.Place.File, f.Place.Line
		if said[file] == nil {
			said[file] = map[int][]string{}
		}
		said[file][line] = append(said[file][line], fmt.Sprintf("%s (%s)", f.Message, f.Rule))
	}
	return said
}

// Check compares the want comments of a file with what was said about it, by line.
func Check(t *testing.T, name string, source []byte, said map[int][]string) {
	t.Helper()
	for i, line := range strings.Split(string(source), "\n") {
		at, left := fmt.Sprintf("%s:%d", name, i+1), slices.Clone(said[i+1])
		wants, err := wantsOf(line)
		require.NoError(t, err, at)
		for _, want := range wants {
			if match := slices.IndexFunc(left, want.MatchString); match >= 0 {
				left = slices.Delete(left, match, match+1)
			} else {
				t.Errorf("%s: no finding matches %#q", at, want)
			}
		}
		for _, message := range left {
			t.Errorf("%s: unexpected finding: %s", at, message)
		}
	}
}

func wantsOf(line string) (wants []*regexp.Regexp, err error) {
	_, rest, _ := strings.Cut(line, "// want ")
	for rest = strings.TrimSpace(rest); rest != ""; {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return nil, fmt.Errorf("a want comment takes quoted patterns, not %s", rest)
		}
		pattern, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		want, err := regexp.Compile(pattern)
		if err != nil {
			return nil, err
		}
		wants, rest = append(wants, want), strings.TrimSpace(rest[len(quoted):])
	}
	return wants, nil
}
