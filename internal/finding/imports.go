package finding

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/known/library"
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
		path := pkg.Path()
		in.paths = append(in.paths, path)
		var f fact
		found := pass.ImportPackageFact(pkg, &f)
		switch {
		case f.Networked || slices.Contains(networkPackages, path):
			in.networked = true
		case found:
			in.offline = append(in.offline, path)
		}
		maps.Copy(in.records, f.records)
	}
	slices.Sort(in.offline)
	return in
}

// with returns the records of the imports, and one more.
func (in *imports) with(p *lazy) map[string]*lazy {
	all := maps.Clone(in.records)
	all[p.path] = p
	return all
}

func readsDependency(pass *analysis.Pass, in *imports) bool {
	return len(pass.Files) > 0 && !library.Replaces(pass.Pkg.Path()) && scope.ReadsDependency(in.paths, sourceSize(pass))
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
