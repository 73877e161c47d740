// Package library is the table of the libraries that retrylint knows: retry helpers, clients, SDKs,
// drivers and id generators. It holds data alone. Package known runs the rows, and has an adapter in
// Go for each library that does something of its own. Package remedy applies the rows' remedies.
//
// A name in a row is relative to the row's path: "Client.Do" is in the package at that path, and
// "retrypolicy.NewBuilder" is in a package below it. In a list of names, spaces separate them, * stands for
// any text, and "{A,B}.C" stands for both "A.C" and "B.C". If several patterns fit a name, the longest applies.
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
	Paths []string // the import paths of its root package, without a major version

	// Source says that the library's code is read, which is right for every version. Calls then lists
	// only the functions that are too indirect to read. Any other library is known by Calls alone.
	Source bool
	// Senders lists the functions of a library that is read which send a request for their caller.
	Senders string
	// Backstop says that the library's limit on one attempt is only a last resort, which a deadline may well undercut.
	Backstop bool

	// Rules lists the only rules that judge the library's own retries. If it is empty, all do.
	// A framework repeats work by design, and its user cannot choose how it waits.
	Rules string
	// Replayed names a type of context under which code is run again from its history.
	// Such code may neither sleep nor draw random numbers, so it gets no fixes.
	Replayed string
	// Signal names a type of error in which the user's code must wrap a failure to have it retried.
	Signal string

	Policy   string          // the type that holds its settings
	Fields   map[Knob]string // the exported field that holds a knob, in whichever type
	Service  *Service        // set for an SDK or a driver
	Calls    Calls
	Remedies []Remedy

	// Signs tell the library's operations in other packages, such as generated stubs and the user's own interfaces.
	// A function that takes or returns the type in a key counts as a method of the row's type in the value.
	Signs map[string]string

	calls Index[Call]
	signs Index[string]
}

// Calls tells what a library's functions do. A key is a list of names.
type Calls map[string]Call

// All returns the table.
var All = sync.OnceValue(func() []*Library {
	all := []*Library{
		cenkalti(), avast(), sethvargo(), jpillora(), lestrrat(), kubernetesWait(), kubernetesRetry(), failsafe(), lo(), goZero(), retrykit(),
		retryablehttp(), resty2(), resty3(), req(), gorequest(), sling(), requests(), fasthttp(), oauth2(), otelhttp(),
		grpc(), grpcMiddleware(), connect(), gax(), googleAPI(), sql(), pgx(), gorm(), redis(), redigo(),
		aws2(), aws1(), azure(), stripe(), openAI(), anthropic(), github(), gitlab(), kubernetesClient(),
		sarama(), kafkaGo(), franz(), nats(), amqp(),
		temporal(), controllerRuntime(), terraform(), goKit(), asynq(), collector(), ids(), randomText(),
	}
	for _, l := range all {
		l.calls, l.signs = NewIndex(l.Calls), NewIndex(l.Signs)
	}
	return all
})

var byPath = sync.OnceValue(func() map[string]*Library {
	rows := map[string]*Library{}
	for _, l := range All() {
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

// Find returns the known package that has an import path. If the paths of two rows fit, the longer one applies.
func Find(importPath string) (Package, bool) {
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
	after := strings.TrimLeft(number, "0123456789")
	isVersion := ok && after != number
	if isVersion && (after == "" || after[0] == '/') {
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
// The name may begin with a whole import path: "github.com/aws/smithy-go.OperationError".
func (p Package) Locate(name string) (importPath, member string) {
	host, _, hasDir := strings.Cut(name, "/")
	belowRoot := func(root string) bool { return strings.HasPrefix(name, root+"/") }
	if hasDir && strings.Contains(host, ".") || slices.ContainsFunc(p.Paths, belowRoot) {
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
func (p Package) Call(member string) Call { return p.calls.Find(p.Relative(member)) }

// Signed returns what a function of another package does, given that it takes or returns a type of this one. It may return nil.
func (p Package) Signed(typ, function string) Call {
	if owner := p.signs.Find(p.Relative(typ)); owner != "" {
		return p.calls.Find(owner + "." + function)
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
