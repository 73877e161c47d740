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
	// The * of path.Match stops at a slash, so slashes are hidden from it.
	ok, _ := path.Match(strings.ReplaceAll(pattern, "/", ":"), strings.ReplaceAll(name, "/", ":"))
	return ok
}

// Matches reports whether a name fits any pattern in a list.
func Matches(list, name string) bool {
	return slices.ContainsFunc(expand(list), func(pattern string) bool { return matches(pattern, name) })
}

// An Index finds the value for a name. The zero Index is empty.
type Index[T any] struct {
	values   map[string]T
	patterns []string // longest first
}

// NewIndex returns the index of a map whose keys are lists of names and patterns.
func NewIndex[T any](lists map[string]T) Index[T] {
	x := Index[T]{values: map[string]T{}}
	for list, v := range lists {
		for _, name := range expand(list) {
			x.values[name] = v
			if strings.Contains(name, "*") {
				x.patterns = append(x.patterns, name)
			}
		}
	}
	slices.SortFunc(x.patterns, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return x
}

// Find returns the value of the name itself, or else that of the longest pattern which it fits, or else the zero value.
func (x Index[T]) Find(name string) (v T) {
	if v, exact := x.values[name]; exact {
		return v
	}
	for _, pattern := range x.patterns {
		if matches(pattern, name) {
			return x.values[pattern]
		}
	}
	return v
}
