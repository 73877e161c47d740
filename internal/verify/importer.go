package verify

import (
	_ "embed"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/txtar"
)

// A fix may import a package that the host has not loaded, or has loaded only in part, and retrykit may not
// have been copied yet. An analyzer cannot load more. So what fixes use of those packages is declared here.
//
//go:embed stubs.txtar
var stubsArchive []byte

var stubs = txtar.Parse(stubsArchive)

// kitStub is the name of retrykit's stub. The others have their import paths.
const kitStub = "retrykit"

var errNoStub = errors.New("the package is not loaded")

func parseStub(fset *token.FileSet, name string) (*ast.File, error) {
	i := slices.IndexFunc(stubs.Files, func(f txtar.File) bool { return f.Name == name })
	if i < 0 {
		return nil, errNoStub
	}
	return parser.ParseFile(fset, name+".go", stubs.Files[i].Data, parser.ParseComments|parser.SkipObjectResolution)
}

// An importer supplies the packages that are in sight of the one being fixed, and fills their gaps from the stubs.
type importer struct {
	fset   *token.FileSet
	kit    string // the import path of retrykit, if the fix uses it
	root   *types.Package
	loaded map[string]*types.Package // by the host; nil until it is needed
	filled map[string]*types.Package
}

func newImporter(fset *token.FileSet, root *types.Package) *importer {
	return &importer{fset: fset, root: root, filled: map[string]*types.Package{}}
}

func (imp *importer) note(pkg *types.Package) {
	for _, dep := range pkg.Imports() {
		if imp.loaded[dep.Path()] == nil {
			imp.loaded[dep.Path()] = dep
			imp.note(dep)
		}
	}
}

// Import implements [types.Importer].
func (imp *importer) Import(path string) (*types.Package, error) {
	if imp.loaded == nil {
		imp.loaded = map[string]*types.Package{"unsafe": types.Unsafe}
		imp.note(imp.root)
	}
	if pkg := imp.filled[path]; pkg != nil {
		return pkg, nil
	}
	name := path
	if path == imp.kit {
		name = kitStub
	}
	loaded := imp.loaded[path]
	stub, err := parseStub(imp.fset, name)
	if errors.Is(err, errNoStub) && loaded != nil {
		return loaded, nil
	}
	if err != nil {
		return nil, err
	}
	imp.filled[path], err = imp.fill(path, loaded, stub)
	return imp.filled[path], err
}

// fill returns a package with the members of one that is loaded, which may be nil, and with those of a stub that it lacks.
func (imp *importer) fill(path string, loaded *types.Package, stub *ast.File) (*types.Package, error) {
	pkg := types.NewPackage(path, stub.Name.Name)
	if loaded != nil {
		stub.Decls = slices.DeleteFunc(stub.Decls, func(decl ast.Decl) bool { return loaded.Scope().Lookup(declaredName(decl)) != nil })
		if loaded.Complete() && !slices.ContainsFunc(stub.Decls, func(decl ast.Decl) bool { return token.IsExported(declaredName(decl)) }) {
			return loaded, nil
		}
		for _, name := range loaded.Scope().Names() {
			pkg.Scope().Insert(adopt(pkg, loaded.Scope().Lookup(name)))
		}
	}
	config := &types.Config{Importer: imp, IgnoreFuncBodies: true}
	return pkg, types.NewChecker(config, imp.fset, pkg, nil).Files([]*ast.File{stub})
}

// declaredName returns the one name that a declaration of a stub declares or, for a method, that of its type.
func declaredName(decl ast.Decl) string {
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
		return fn.Name.Name
	} else if ok {
		receiver := fn.Recv.List[0].Type
		if pointer, ok := receiver.(*ast.StarExpr); ok {
			receiver = pointer.X
		}
		return types.ExprString(receiver)
	}
	switch spec := decl.(*ast.GenDecl).Specs[0].(type) {
	case *ast.TypeSpec:
		return spec.Name.Name
	case *ast.ValueSpec:
		return spec.Names[0].Name
	}
	return ""
}

// adopt returns an object as a member of another package, since go/ssa looks for a function
// or a variable in the package that it belongs to. A type stays what it is.
func adopt(pkg *types.Package, obj types.Object) types.Object {
	switch obj := obj.(type) {
	case *types.Func:
		return types.NewFunc(obj.Pos(), pkg, obj.Name(), obj.Signature())
	case *types.Var:
		return types.NewVar(obj.Pos(), pkg, obj.Name(), obj.Type())
	case *types.Const:
		return types.NewConst(obj.Pos(), pkg, obj.Name(), obj.Type(), obj.Val())
	}
	return obj
}
