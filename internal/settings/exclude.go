package settings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Excludes reports whether a file, given by its absolute name, is to get no findings.
func (s *Settings) Excludes(file string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	rel, err := filepath.Rel(s.Root, file)
	return err == nil && filepath.IsLocal(rel) && slices.ContainsFunc(s.Exclude, func(pattern string) bool {
		return doublestar.MatchUnvalidated(glob(pattern), filepath.ToSlash(rel))
	})
}

// glob turns a pattern of exclude into one for doublestar. As in .gitignore, a pattern covers
// all below a directory that it matches, and one with no slash but at its end matches at any depth.
func glob(pattern string) string {
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	return strings.TrimPrefix(path.Join("/", strings.TrimSuffix(pattern, "/..."), "**"), "/")
}
