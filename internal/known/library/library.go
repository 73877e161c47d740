// Package library describes the retry, HTTP and id libraries that retrylint
// knows. It holds data alone: package sim runs the rows, and package remedy
// applies their remedies.
//
// A name in a row is relative to the row's path: "Client.Do" is in the package
// at that path, and "retrypolicy.NewBuilder" in one below it.
package library

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Library is one row of the table.
type Library struct {
	Name  string
	Paths []string // of its root package, without a major version

	// Source says that the library's code is small and plain enough to be read,
	// which is right for every version. Any other library is known by Calls alone.
	Source bool
	// Backstop says that its limit on one attempt is only a last resort, which a deadline may well undercut.
	Backstop bool

	Policy   string          // the type that holds its settings
	Fields   map[Knob]string // the knobs that are exported fields, in whichever type
	Calls    Calls
	Remedies []Remedy
}

// Calls tells what a library's functions do. A key is a list of names, separated
// by spaces. "T.*" stands for the other methods of T, and "*.F" for any other F.
type Calls map[string]Call

// All returns the table.
var All = sync.OnceValue(func() []*Library {
	all := []*Library{
		cenkalti(), avast(), sethvargo(), jpillora(), kubernetesWait(), kubernetesRetry(), failsafe(),
		retryablehttp(), resty(), stripe(), oauth2(), otelhttp(), ids(), retrykit(),
	}
	for _, l := range all {
		l.Calls = l.Calls.split()
	}
	return all
})

// split gives each name a key of its own.
func (c Calls) split() Calls {
	single := Calls{}
	for names, call := range c {
		for name := range strings.FieldsSeq(names) {
			single[name] = call
		}
	}
	return single
}

// A Package is one package of a known library, at one major version.
type Package struct {
	*Library
	Root string // the import path of the library's root package
	Dir  string // below the root, or ""
}

// Find returns the known package that has an import path.
func Find(importPath string) (Package, bool) {
	for _, l := range All() {
		if l.Name == Kit && isKit(importPath) {
			return Package{Library: l, Root: importPath}, true
		}
		for _, root := range l.Paths {
			if rest, ok := strings.CutPrefix(importPath, root); ok && (rest == "" || rest[0] == '/') {
				dir := withoutMajor(rest)
				return Package{l, strings.TrimSuffix(importPath, dir), strings.TrimPrefix(dir, "/")}, true
			}
		}
	}
	return Package{}, false
}

// withoutMajor drops a leading major version, such as "/v4", from the rest of a path.
func withoutMajor(rest string) string {
	number, ok := strings.CutPrefix(rest, "/v")
	if after := strings.TrimLeft(number, "0123456789"); ok && after != number && (after == "" || after[0] == '/') {
		return after
	}
	return rest
}

// Replaces reports whether a row stands in for the code of a package.
func Replaces(importPath string) bool {
	p, ok := Find(importPath)
	return ok && !p.Source
}

// Locate returns the import path and the member that a row's name stands for.
func (p Package) Locate(name string) (importPath, member string) {
	if dir, member, ok := strings.Cut(name, "."); ok && dir == strings.ToLower(dir) {
		return p.Root + "/" + dir, member
	}
	return p.Root, name
}

// keys returns the names by which a row may refer to a member of the package, the most exact first.
func (p Package) keys(member string) []string {
	name := member
	if p.Dir != "" {
		name = p.Dir + "." + member
	}
	last := strings.LastIndexByte(name, '.') + 1
	return []string{name, name[:last] + "*", "*." + name[last:]}
}

// Call returns what a member of the package, such as "F" or "T.M", does. It returns nil if the row does not say.
func (p Package) Call(member string) Call {
	for _, key := range p.keys(member) {
		if call := p.Calls[key]; call != nil {
			return call
		}
	}
	return nil
}

// Among reports whether a list of names, separated by spaces, refers to a member of the package.
func (p Package) Among(names, member string) bool {
	return slices.ContainsFunc(p.keys(member), func(key string) bool { return slices.Contains(strings.Fields(names), key) })
}

// Major returns the major version in the package's import path, and 1 if there is none.
func (p Package) Major() int {
	if major, err := strconv.Atoi(strings.TrimPrefix(path.Base(p.Root), "v")); err == nil {
		return major
	}
	return 1
}
