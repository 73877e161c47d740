package load

import (
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// needsCompiling reports whether cgo or SWIG must write some of a package's Go code.
func needsCompiling(p *Package, files []file) bool {
	return slices.ContainsFunc(p.OtherFiles, func(name string) bool { return strings.Contains(name, ".swig") }) ||
		slices.ContainsFunc(files, func(f file) bool {
			return f.syntax != nil && slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
		})
}

// compile returns the files that the compiler would get for a package, and an importer
// for them: cgo adds imports, for its own use, which the graph need not have.
func (g *Graph) compile(p *Package) ([]string, importer, []packages.Error) {
	compiled, err := g.compiled()
	if err != nil {
		return nil, nil, []packages.Error{{Msg: err.Error()}}
	}
	i := slices.IndexFunc(compiled.Packages, func(q *Package) bool { return q.ID == p.ID })
	if i < 0 {
		return nil, nil, []packages.Error{{Msg: "it has changed during the run"}}
	}
	listed := compiled.Packages[i]
	compiled.declare(slices.DeleteFunc(slices.Clone(listed.Deps), func(dep *Package) bool { return !dep.Std || p.Imports[dep.PkgPath] != nil })...)
	return listed.CompiledGoFiles, importer{p, listed}, listed.Errors
}
