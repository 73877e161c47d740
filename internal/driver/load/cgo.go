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

// fakesC reports whether cgo need not run for a package: the API of a standard one shows nothing of C.
func fakesC(p *Package, depth depth) bool { return p.Std && depth == withDeclarations }

// importsUnlisted reports whether some files import a package that the go command has not listed for theirs.
func importsUnlisted(p *Package, files []*ast.File) bool {
	return slices.ContainsFunc(files, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			return p.Imports[strings.Trim(spec.Path.Value, "\"`")] == nil
		})
	})
}

// compile returns a package as the compiler would get it: with the output of cgo for its files, and the imports of those.
func (g *Graph) compile(p *Package) (*Package, []packages.Error) {
	compiled, err := g.compiled()
	if err != nil {
		return nil, []packages.Error{{Msg: err.Error()}}
	}
	i := slices.IndexFunc(compiled.Packages, func(q *Package) bool { return q.ID == p.ID })
	if i < 0 {
		return nil, []packages.Error{{Msg: "it has changed during the run"}}
	}
	listed := compiled.Packages[i]
	compiled.declare(slices.DeleteFunc(slices.Clone(listed.Deps), func(dep *Package) bool { return !dep.Std || p.Imports[dep.PkgPath] != nil })...)
	return listed, listed.Errors
}
