// Package library describes the retry, HTTP and id libraries that retrylint
// knows. It holds data alone: package sim runs the rows, and package remedy
// applies their remedies.
//
// A name in a row is relative to the row's path: "Client.Do" is in the package
// at that path, and "retrypolicy.NewBuilder" in one below it.
package library

import (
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
		retryablehttp(), resty(), stripe(), oauth2(), otelhttp(), ids(),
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
func Find(path string) (Package, bool) {
	for _, l := range All() {
		for _, root := range l.Paths {
			if rest, ok := strings.CutPrefix(path, root); ok && (rest == "" || rest[0] == '/') {
				dir := withoutMajor(rest)
				return Package{l, strings.TrimSuffix(path, dir), strings.TrimPrefix(dir, "/")}, true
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
func Replaces(path string) bool {
	p, ok := Find(path)
	return ok && !p.Source
}

// Spell returns the row's name for a member of the package, such as "F" or "T.M".
func (p Package) Spell(member string) string {
	if p.Dir == "" {
		return member
	}
	return p.Dir + "." + member
}

// Locate is the inverse of Spell: it returns the import path and the member that a row's name stands for.
func (p Package) Locate(name string) (path, member string) {
	if dir, member, ok := strings.Cut(name, "."); ok && dir == strings.ToLower(dir) {
		return p.Root + "/" + dir, member
	}
	return p.Root, name
}

// Call returns what a member of the package does, or nil if the row does not say.
func (p Package) Call(member string) Call {
	name := p.Spell(member)
	last := strings.LastIndexByte(name, '.') + 1
	for _, key := range []string{name, name[:last] + "*", "*." + name[last:]} {
		if call := p.Calls[key]; call != nil {
			return call
		}
	}
	return nil
}
