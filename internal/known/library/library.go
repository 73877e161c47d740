// Package library describes the libraries that retrylint knows: retry helpers, clients, SDKs,
// drivers and id generators. It holds data alone: package known runs the rows, and package
// remedy applies their remedies.
//
// A name in a row is relative to the row's path: "Client.Do" is in the package at that path, and
// "retrypolicy.NewBuilder" in one below it. In a list of names, spaces separate them, * stands for
// any text, and "{A,B}.C" for both "A.C" and "B.C". Of the patterns that fit, the longest holds.
package library

import (
	"path"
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

	// Rules lists the only rules that judge its retries, if not all do. A framework repeats work by design.
	Rules string
	// Replayed names a type of context under which code is run again from its history, and so may neither sleep nor draw lots.
	Replayed string
	// Signal names a type of error in which the user's code must wrap a failure to have it retried.
	Signal string

	Policy   string          // the type that holds its settings
	Fields   map[Knob]string // the knobs that are exported fields, in whichever type
	Service  *Service
	Calls    Calls
	Remedies []Remedy

	// Signs tell its operations in other packages, such as generated stubs and the user's own interfaces. They
	// map the type of an argument or a result to a type of the row's, as whose method the function then counts.
	Signs map[string]string

	calls index[Call]
	signs index[string]
}

// Calls tells what a library's functions do. A key is a list of names.
type Calls map[string]Call

// All returns the table.
var All = sync.OnceValue(func() []*Library {
	all := []*Library{
		cenkalti(), avast(), sethvargo(), jpillora(), kubernetesWait(), kubernetesRetry(), failsafe(), lo(), goZero(), retrykit(),
		retryablehttp(), resty2(), resty3(), req(), fasthttp(), oauth2(), otelhttp(),
		grpc(), grpcMiddleware(), gax(), googleAPI(), sql(), pgx(), redis(),
		aws2(), aws1(), azure(), stripe(), openAI(), anthropic(), github(), kubernetesClient(),
		sarama(), kafkaGo(), franz(), nats(), amqp(), temporal(), controllerRuntime(), ids(), randomText(),
	}
	for _, l := range all {
		l.calls, l.signs = newIndex(l.Calls), newIndex(l.Signs)
	}
	return all
})

var byPath = sync.OnceValue(func() map[string]*Library {
	rows := map[string]*Library{}
	for _, l := range All() {
		if l.Name == Kit {
			rows[Kit] = l
		}
		for _, root := range l.Paths {
			rows[root] = l
		}
	}
	return rows
})

// A Package is one package of a known library, at one major version.
type Package struct {
	*Library
	Root string // the import path of the library's root package
	Dir  string // below the root, or ""
}

// Find returns the known package that has an import path. Of two rows, that with the longer path has it.
func Find(importPath string) (Package, bool) {
	if isKit(importPath) {
		return Package{Library: byPath()[Kit], Root: importPath}, true
	}
	for end := len(importPath); end > 0; end = strings.LastIndexByte(importPath[:end], '/') {
		if l := byPath()[importPath[:end]]; l != nil {
			dir := withoutMajor(importPath[end:])
			return Package{l, strings.TrimSuffix(importPath, dir), strings.TrimPrefix(dir, "/")}, true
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

// Locate returns the import path and the member that a row's name stands for. It may begin with a whole path.
func (p Package) Locate(name string) (importPath, member string) {
	if host, _, ok := strings.Cut(name, "/"); ok && strings.Contains(host, ".") {
		dot := strings.LastIndexByte(name, '.')
		return name[:dot], name[dot+1:]
	}
	if dir, member, ok := strings.Cut(name, "."); ok && dir == strings.ToLower(dir) {
		return p.Root + "/" + dir, member
	}
	return p.Root, name
}

// Relative returns the name by which a row refers to a member of the package, such as "F" or "T.M".
func (p Package) Relative(member string) string {
	if p.Dir == "" {
		return member
	}
	return p.Dir + "." + member
}

// Call returns what a member of the package does. It returns nil if the row does not say.
func (p Package) Call(member string) Call { return p.calls.find(p.Relative(member)) }

// Signed returns what a function of another package does, given that it takes or returns a type of this one. It may return nil.
func (p Package) Signed(typ, function string) Call {
	if owner := p.signs.find(p.Relative(typ)); owner != "" {
		return p.calls.find(owner + "." + function)
	}
	return nil
}

// Among reports whether a list of names refers to a member of the package.
func (p Package) Among(names, member string) bool { return Matches(names, p.Relative(member)) }

// Major returns the major version in the package's import path, and 1 if there is none.
func (p Package) Major() int {
	if major, err := strconv.Atoi(strings.TrimPrefix(path.Base(p.Root), "v")); err == nil {
		return major
	}
	return 1
}
