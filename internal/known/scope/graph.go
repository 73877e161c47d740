package scope

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/retrylint/retrylint/internal/ir"
)

// A graph holds the declarations of a package. With no types to go by, it resolves
// names generously: "x.Close" refers to every method of the package that is named Close.
type graph struct {
	Package
	functions []*function            // those that have a body
	byName    map[string]*function   // "F" or "T.M"
	methods   map[string][]*function // by "M"
	types     map[string]ast.Expr
	variables map[string]*variable
	parts     map[string]mentions // of the declarations of types and variables, as far as they have been asked for
	members   map[string]bool     // the names of all fields, and of the methods of interfaces
}

// A function is a declaration, and what it mentions.
type function struct {
	*ast.FuncDecl
	mentions
	name     string // "F" or "T.M"
	receiver string // "T", or ""
	imports  imports

	repeats bool // it has a loop around a callback
	helper  bool // it is read for its own sake, as a retry helper or a wait

	remote  bool        // it is not shown to be local
	relies  []*function // those of this package that must be local if it is to be
	foreign []string    // the same, in other packages
}

// A variable is one of the package's, and what its initializer mentions.
type variable struct {
	spec    *ast.ValueSpec
	imports imports
}

// mentions are the names in a piece of code.
type mentions struct {
	plain    []string // the identifiers that stand alone
	selected []string // the fields and methods, as in x.name
	own      []string // those of them that are selected from the function's receiver, which selected leaves out
	imported []member // the members of other packages
	made     []string // the types of composite literals and of type assertions
	written  []string // the fields and variables that are assigned, or whose address is taken
}

// A member is a name in an imported package.
type member struct{ path, name string }

func newGraph(pkg Package) *graph {
	g := &graph{
		Package: pkg, byName: map[string]*function{}, methods: map[string][]*function{},
		types: map[string]ast.Expr{}, variables: map[string]*variable{}, parts: map[string]mentions{}, members: map[string]bool{},
	}
	for _, file := range pkg.Files {
		imports := importsOf(file, pkg.Imports)
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				g.addFunction(decl, imports)
			case *ast.GenDecl:
				g.addSpecs(decl, imports)
			}
		}
	}
	for _, f := range g.functions {
		f.mentions = g.mentionsOf(f.FuncDecl, f.imports, f.receiverName())
	}
	return g
}

func (g *graph) addFunction(decl *ast.FuncDecl, imports imports) {
	f := &function{FuncDecl: decl, name: decl.Name.Name, imports: imports}
	if decl.Recv.NumFields() == 1 {
		f.receiver = baseType(decl.Recv.List[0].Type)
		f.name = f.receiver + "." + decl.Name.Name
		g.methods[decl.Name.Name] = append(g.methods[decl.Name.Name], f)
	}
	g.byName[f.name] = f
	if decl.Body != nil {
		g.functions = append(g.functions, f)
	}
}

func (g *graph) addSpecs(decl *ast.GenDecl, imports imports) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			g.types[spec.Name.Name] = spec.Type
			for _, name := range memberNames(spec.Type) {
				g.members[name] = true
			}
		case *ast.ValueSpec:
			if decl.Tok == token.VAR {
				for _, name := range spec.Names {
					g.variables[name.Name] = &variable{spec, imports}
				}
			}
		}
	}
}

// mentionsOf gathers the names in a declaration. The receiver is the name of its receiver, or "".
func (g *graph) mentionsOf(decl ast.Node, imports imports, receiver string) mentions {
	var m mentions
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			// Its own name is no mention.
			ast.Inspect(node.Type, visit)
			ast.Inspect(node.Body, visit)
			return false
		case *ast.Ident:
			if g.declares(node.Name) {
				m.plain = append(m.plain, node.Name)
			}
		case *ast.SelectorExpr:
			if path := imports.pathOf(node); path != "" {
				m.imported = append(m.imported, member{path, node.Sel.Name})
			} else if isName(node.X, receiver) {
				m.own = append(m.own, node.Sel.Name)
			} else {
				m.selected = append(m.selected, node.Sel.Name)
				ast.Inspect(node.X, visit)
			}
			return false
		case *ast.CompositeLit:
			m.made = append(m.made, baseType(node.Type))
			m.written = append(m.written, g.fieldsSetBy(node)...)
		case *ast.TypeAssertExpr:
			m.made = append(m.made, baseType(node.Type))
		case *ast.AssignStmt:
			if node.Tok != token.DEFINE {
				for _, target := range node.Lhs {
					m.written = g.appendPlace(m.written, target)
				}
			}
		case *ast.IncDecStmt:
			m.written = g.appendPlace(m.written, node.X)
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				m.written = g.appendPlace(m.written, node.X)
			}
		}
		return true
	}
	ast.Inspect(decl, visit)
	return m
}

func (g *graph) declares(name string) bool {
	return g.byName[name] != nil || g.types[name] != nil || g.variables[name] != nil
}

// appendPlace appends the field or the package variable that a write to an expression changes, if there is one.
func (g *graph) appendPlace(names []string, target ast.Expr) []string {
	switch target := ast.Unparen(target).(type) {
	case *ast.Ident:
		if g.variables[target.Name] != nil {
			return append(names, target.Name)
		}
	case *ast.SelectorExpr:
		return append(names, target.Sel.Name)
	case *ast.IndexExpr:
		return g.appendPlace(names, target.X)
	}
	return names
}

// fieldsSetBy returns the fields that a literal sets: the ones that it names, or else all of them.
func (g *graph) fieldsSetBy(literal *ast.CompositeLit) (names []string) {
	for _, element := range literal.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			return memberNames(g.types[baseType(literal.Type)])
		}
		if key, ok := pair.Key.(*ast.Ident); ok {
			names = append(names, key.Name)
		}
	}
	return names
}

// receiverName returns the name of the method's receiver, or "".
func (f *function) receiverName() string {
	if f.Recv.NumFields() == 0 || len(f.Recv.List[0].Names) == 0 {
		return ""
	}
	return f.Recv.List[0].Names[0].Name
}

// lastResult returns the type of a function's last result, or nil.
func lastResult(fn *ast.FuncType) ast.Expr {
	if fn.Results.NumFields() == 0 {
		return nil
	}
	return fn.Results.List[len(fn.Results.List)-1].Type
}

// baseType returns "T" for T, *T, T[K] and ...T, and "" for a type that has no name in this package.
func baseType(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.StarExpr:
		return baseType(e.X)
	case *ast.ParenExpr:
		return baseType(e.X)
	case *ast.IndexExpr:
		return baseType(e.X)
	case *ast.IndexListExpr:
		return baseType(e.X)
	}
	return ""
}

// memberNames returns the fields of a struct type or the methods of an interface type.
func memberNames(typ ast.Expr) (names []string) {
	var fields []*ast.Field
	switch typ := typ.(type) {
	case *ast.StructType:
		fields = typ.Fields.List
	case *ast.InterfaceType:
		fields = typ.Methods.List
	}
	for _, field := range fields {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

func isName(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == name
}

// imports maps the names by which a file refers to packages to their paths.
type imports map[string]string

func importsOf(file *ast.File, known map[string]Import) imports {
	byName := imports{}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		switch imported, ok := known[importPath]; {
		case spec.Name != nil:
			byName[spec.Name.Name] = importPath
		case ok:
			byName[imported.Name] = importPath
		default:
			byName[ir.Base(importPath)] = importPath // a standard package is named after its path
		}
	}
	return byName
}

// pathOf returns the package of which a selector names a member, or "" if it selects a field or a method.
func (in imports) pathOf(selector *ast.SelectorExpr) string {
	if id, ok := selector.X.(*ast.Ident); ok {
		return in[id.Name]
	}
	return ""
}
