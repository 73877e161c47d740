package library

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// expand returns the names in a list. Spaces separate them, and "{A,B}.C" stands for "A.C B.C".
func expand(list string) (names []string) {
	for name := range strings.FieldsSeq(list) {
		before, rest, ok := strings.Cut(name, "{")
		if !ok {
			names = append(names, name)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			names = append(names, expand(before+choice+after)...)
		}
	}
	return names
}

// matches reports whether a name fits a pattern, in which * stands for any text.
func matches(pattern, name string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "/", ":"), strings.ReplaceAll(name, "/", ":"))
	return ok
}

// Matches reports whether a name fits any pattern in a list.
func Matches(list, name string) bool {
	return slices.ContainsFunc(expand(list), func(pattern string) bool { return matches(pattern, name) })
}

// An index finds the value for a name: its own, or else that of the longest pattern that it fits.
type index[T any] struct {
	values   map[string]T
	patterns []string
}

func newIndex[T any](lists map[string]T) index[T] {
	x := index[T]{values: map[string]T{}}
	for list, v := range lists {
		for _, name := range expand(list) {
			if x.values[name] = v; strings.Contains(name, "*") {
				x.patterns = append(x.patterns, name)
			}
		}
	}
	slices.SortFunc(x.patterns, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return x
}

func (x index[T]) find(name string) T {
	if _, exact := x.values[name]; !exact {
		if i := slices.IndexFunc(x.patterns, func(pattern string) bool { return matches(pattern, name) }); i >= 0 {
			name = x.patterns[i]
		}
	}
	return x.values[name]
}
