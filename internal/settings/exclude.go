package settings

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// Exclusions are the patterns of the files that get no findings.
type Exclusions struct {
	root     string
	patterns []string

	// byName files each pattern under a name that every path it matches must contain, or under "" if
	// it spells none in full. A path is then tried against a few patterns, however many there are.
	byName  map[string][]exclusion
	answers sync.Map // a bool for each file that has been asked about, since every rule asks
}

// An exclusion is a pattern as the user wrote it, and as doublestar reads it.
type exclusion struct{ pattern, glob string }

// NewExclusions returns the exclusions for valid patterns that start from the directory root.
func NewExclusions(root string, patterns []string) *Exclusions {
	e := &Exclusions{root: root, patterns: patterns, byName: map[string][]exclusion{}}
	for _, pattern := range patterns {
		x := exclusion{pattern, glob(pattern)}
		name := e.rarestName(x.glob)
		e.byName[name] = append(e.byName[name], x)
	}
	return e
}

// glob turns a pattern of exclude into one for doublestar. As in .gitignore, a pattern covers all below a directory that
// it matches, one that ends in a slash matches directories only, and one with no other slash matches at any depth.
func glob(pattern string) string {
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	below := "**" // it also matches nothing, and so the pattern may name a file
	if strings.HasSuffix(pattern, "/") || strings.HasSuffix(pattern, "/...") {
		below = "**/*"
	}
	return strings.TrimPrefix(path.Join("/", strings.TrimSuffix(pattern, "/..."), below), "/")
}

// rarestName returns the name in a glob that has the fewest patterns so far, or "" if all its names have wildcards.
func (e *Exclusions) rarestName(glob string) (rarest string) {
	glob, _, _ = strings.Cut(glob, "{") // an alternative may span names
	names := strings.Split(glob, "/")
	for _, name := range names[:len(names)-1] {
		if strings.ContainsAny(name, `*?[]\`) {
			continue
		}
		if rarest == "" || len(e.byName[name]) < len(e.byName[rarest]) {
			rarest = name
		}
	}
	return rarest
}

// matching returns the patterns that match a file, given by its path from the root.
func (e *Exclusions) matching(file string) (patterns []string) {
	for _, name := range append(strings.Split(file, "/"), "") {
		for _, x := range e.byName[name] {
			if doublestar.MatchUnvalidated(x.glob, file) {
				patterns = append(patterns, x.pattern)
			}
		}
	}
	return patterns
}

// Excludes reports whether a file, given by its absolute name, is to get no findings.
func (s *Settings) Excludes(file string) bool {
	e := s.Exclude
	if e == nil {
		return false
	}
	if answer, ok := e.answers.Load(file); ok {
		return answer.(bool)
	}
	rel, err := filepath.Rel(e.root, file)
	excluded := err == nil && filepath.IsLocal(rel) && len(e.matching(filepath.ToSlash(rel))) > 0
	e.answers.Store(file, excluded)
	return excluded
}

// Unmatched returns the patterns that match no file on disk.
func (e *Exclusions) Unmatched() []string {
	if e == nil {
		return nil
	}
	left := map[string]bool{}
	for _, pattern := range e.patterns {
		left[pattern] = true
	}
	// A directory that cannot be read holds nothing to analyse, and so nothing to exclude.
	_ = fs.WalkDir(os.DirFS(e.root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case len(left) == 0:
			return fs.SkipAll
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case !entry.IsDir():
			for _, pattern := range e.matching(file) {
				delete(left, pattern)
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(left))
}
