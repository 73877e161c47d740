package finding

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/known/scope"
	"github.com/retrylint/retrylint/internal/settings"
)

// imports is what a package learns from the facts of those that it imports.
type imports struct {
	settings  *settings.Settings
	paths     []string
	networked bool
	offline   []string
	records   map[string]*lazy
}

// networkPackages are those through which other packages reach the network.
// Package net is not among them, since so many import it for its address types.
var networkPackages = []string{"net/http", "crypto/tls", "database/sql", "net/rpc", "net/smtp", "golang.org/x/crypto/ssh"}

func readImports(pass *analysis.Pass) *imports {
	in := &imports{settings: settings.Of(pass), records: map[string]*lazy{}}
	for _, pkg := range pass.Pkg.Imports() {
		f := new(Fact)
		if !pass.ImportPackageFact(pkg, f) {
			f = nil
		}
		in.add(pkg.Path(), f)
	}
	slices.Sort(in.offline)
	return in
}

// add notes an import, with its fact if it has one.
func (in *imports) add(path string, f *Fact) {
	in.paths = append(in.paths, path)
	switch {
	case f != nil && f.Networked || slices.Contains(networkPackages, path):
		in.networked = true
	case f != nil:
		in.offline = append(in.offline, path)
	}
	if f != nil {
		maps.Copy(in.records, f.records)
	}
}

// with returns the records of the imports, and one more.
func (in *imports) with(p *lazy) map[string]*lazy {
	all := maps.Clone(in.records)
	all[p.path] = p
	return all
}

// ReadsDependency reports whether a package of another module gets a record, given its imports and the size of its files.
func ReadsDependency(path string, imports []string, size func() int64) bool {
	return scope.ReadsDependency(path, imports, 0) && scope.ReadsDependency(path, imports, size())
}

func readsDependency(pass *analysis.Pass, in *imports) bool {
	return len(pass.Files) > 0 && ReadsDependency(pass.Pkg.Path(), in.paths, func() int64 { return sourceSize(pass) })
}

func readsOwn(pass *analysis.Pass, in *imports) bool {
	return len(pass.Files) > 0 && (in.networked || scope.ReadsOffline(in.paths, sourceSize(pass)))
}

func sourceSize(pass *analysis.Pass) (size int64) {
	for _, f := range pass.Files {
		if file := pass.Fset.File(f.FileStart); !strings.HasSuffix(file.Name(), "_test.go") {
			size += int64(file.Size())
		}
	}
	return size
}
