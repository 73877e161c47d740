package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/level"
)

// A File is the settings as a user writes them, in .retrylint.yml or among those of golangci-lint.
type File struct {
	Enable     []string `json:"enable"`
	Disable    []string `json:"disable"`
	Exclude    []string `json:"exclude"`
	Keys       []string `json:"keys"`
	Idempotent []string `json:"idempotent"`
	Strict     bool     `json:"strict"`
	Tests      bool     `json:"tests"`
	Helper     string   `json:"helper"`
	Timeout    string   `json:"timeout"`
	Attempts   *int     `json:"attempts"`

	UnsafeFixes    bool     `json:"unsafe-fixes"`
	KeyedEndpoints []string `json:"keyed-endpoints"`

	Fail     string            `json:"fail"`
	Levels   map[string]string `json:"levels"`
	Baseline string            `json:"baseline"`
}

// Choose returns what the file and the switches ask for, among all rules. Its patterns and its baseline start from root.
func (f *File) Choose(root string, all []*analysis.Analyzer, switches Switches) (Choice, error) {
	if err := f.check(all); err != nil {
		return Choice{}, err
	}
	s := Settings{Strict: f.Strict, Tests: f.Tests, Helper: f.Helper, Keys: f.Keys, Idempotent: f.Idempotent}
	s.UnsafeFixes, s.KeyedEndpoints = f.UnsafeFixes, f.KeyedEndpoints
	if len(f.Exclude) > 0 {
		s.Exclude = NewExclusions(root, f.Exclude)
	}
	s.Timeout, _ = time.ParseDuration(f.Timeout) // it is checked, or else empty
	if f.Attempts != nil {
		s.Attempts = *f.Attempts
	}
	for rule, name := range f.Levels {
		if s.Levels == nil {
			s.Levels = map[string]level.Level{}
		}
		s.Levels[rule], _ = level.Parse(name) // it is checked
	}
	rules, err := f.rules(all, switches)
	choice := Choice{Settings: s, Rules: rules, Baseline: filepath.FromSlash(f.Baseline)}
	choice.Fail, _ = level.Parse(f.Fail) // it is checked, or else empty
	if choice.Baseline != "" && !filepath.IsAbs(choice.Baseline) {
		choice.Baseline = filepath.Join(root, choice.Baseline)
	}
	return choice, err
}

// A badValue is the error for the value of a key, or for one item of that.
type badValue struct {
	key  string
	item int
	err  error
}

func (e *badValue) Error() string { return e.key + ": " + e.err.Error() }

func (f *File) check(all []*analysis.Analyzer) error {
	var names []string
	for _, a := range all {
		names = append(names, a.Name)
	}
	isRule := func(name string) error {
		if slices.Contains(names, name) {
			return nil
		}
		return fmt.Errorf("unknown rule %q; the rules are %s", name, strings.Join(names, ", "))
	}
	given := func(value string) []string {
		return slices.DeleteFunc([]string{value}, func(v string) bool { return v == "" })
	}
	for _, c := range []struct {
		key   string
		items []string
		check func(string) error
	}{
		{"enable", f.Enable, func(name string) error {
			if name == allRules {
				return nil
			}
			return isRule(name)
		}},
		{"disable", f.Disable, isRule},
		{"exclude", f.Exclude, checkPattern},
		{"keys", f.Keys, checkKey},
		{"idempotent", f.Idempotent, checkIdempotent},
		{"keyed-endpoints", f.KeyedEndpoints, checkEndpoint},
		{"helper", given(f.Helper), module.CheckImportPath},
		{"timeout", given(f.Timeout), checkTimeout},
		{"fail", given(f.Fail), checkLevel},
	} {
		for i, item := range c.items {
			if err := c.check(item); err != nil {
				return &badValue{c.key, i, err}
			}
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(f.Levels)) {
		if err := cmp.Or(isRule(rule), checkLevel(f.Levels[rule])); err != nil {
			return &badValue{"levels", 0, err}
		}
	}
	if f.Attempts != nil && *f.Attempts < 1 {
		return &badValue{"attempts", 0, fmt.Errorf("it must be 1 or more, not %d", *f.Attempts)}
	}
	return nil
}

func checkPattern(pattern string) error {
	switch {
	case strings.TrimSpace(pattern) == "":
		return errors.New("a pattern is empty")
	case pattern[0] == '!':
		return fmt.Errorf("%q: a pattern cannot be negated", pattern)
	case slices.Contains(strings.Split(pattern, "/"), ".."):
		return fmt.Errorf("%q: a pattern cannot lead out of its directory", pattern)
	case !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%q is a malformed pattern", pattern)
	}
	return nil
}

func checkKey(name string) error {
	if strings.ContainsFunc(name, unicode.IsSpace) || !strings.ContainsFunc(name, unicode.IsLetter) || strings.HasSuffix(name, ":") {
		return fmt.Errorf("%q must be one word, the name of a header or a field", name)
	}
	return nil
}

// pathOrFunction matches a URL path, F or T.M, and either of those after a package's name or path.
var pathOrFunction = regexp.MustCompile(`^(/[^\s?]+|([\w.~+/-]+\.)?[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*){0,2})$`)

func checkIdempotent(entry string) error {
	if !pathOrFunction.MatchString(entry) {
		return fmt.Errorf("%q is neither a URL path, such as /v1/search, nor a function, such as billing.Client.Quote", entry)
	}
	return nil
}

// hostName matches a host's name, such as api.stripe.com.
var hostName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)

func checkEndpoint(entry string) error {
	if !hostName.MatchString(entry) && !pathOrFunction.MatchString(entry) {
		return fmt.Errorf("%q is not a host, such as api.stripe.com, a URL path, such as /v1/charges, or a function, such as billing.Client.Charge", entry)
	}
	return nil
}

func checkLevel(name string) error {
	_, err := level.Parse(name)
	return err
}

func checkTimeout(text string) error {
	if d, err := time.ParseDuration(text); err != nil || d <= 0 {
		return fmt.Errorf("it must be a positive duration, such as 30s or 2m, not %q", text)
	}
	return nil
}

// nearest returns the word that was most likely meant.
func nearest(typed string, words []string) string {
	distance := func(word string) int { return levenshtein.ComputeDistance(strings.ToLower(typed), word) }
	return slices.MinFunc(words, func(a, b string) int { return distance(a) - distance(b) })
}
