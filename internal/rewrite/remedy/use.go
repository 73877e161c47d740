package remedy

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known/library"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// A use is a place where the code calls a function of a known library, or sets a field of one of its types.
type use struct {
	pkg    library.Package
	types  *types.Package
	member string // "F", "T.M" or "T.f"

	node    ast.Node
	call    *ast.CallExpr     // nil for a field
	value   ast.Expr          // that a field is given, or nil if a literal leaves it out
	literal *ast.CompositeLit // that holds the field, if any
}

// usesFor returns those that bear on a fault: its send and the making of its client, or else all that sets up and runs its policy.
func usesFor(b *edit.Builder, f *finding.Fault) []use {
	switch {
	case f.Rule == "notimeout" || f.Rule == "nokey" || f.Rule == "keyinloop":
		var uses []use
		for _, site := range []*engine.Site{f.Request.Send, f.Request.Client} {
			if u, ok := callOf(b.Info, b.CallAt(site)); ok && (site == f.Request.Send || f.Rule == "notimeout") {
				uses = append(uses, u)
			}
		}
		return uses
	case f.Retry == nil || f.Retry.Library == nil:
		return nil
	}
	s := search{Builder: b, seen: map[ast.Node]bool{}}
	if runner := runnerOf(b, f); runner != nil {
		s.visit(runner)
	}
	if chosen := b.Path(b.PosAt(f.Retry.Chosen)); chosen != nil {
		s.visit(simpleStatement(chosen))
	}
	return s.found
}

// runnerOf returns the call that starts a library's retry, if it is in the file and no other policy may come to it.
func runnerOf(b *edit.Builder, f *finding.Fault) *ast.CallExpr {
	for site := range f.Retry.Site.Stack() {
		call := b.CallAt(site)
		if call == nil {
			continue
		}
		chosen := f.Retry.Chosen
		if f.Rule == "retry4xx" || chosen == nil || slices.ContainsFunc(chosen.Path(), func(s *engine.Site) bool { return s.Func == site.Func }) {
			return call
		}
		break
	}
	return nil
}

// simpleStatement returns the innermost statement or variable declaration of a path.
func simpleStatement(path []ast.Node) ast.Node {
	for _, node := range path {
		switch node.(type) {
		case ast.Stmt, *ast.ValueSpec:
			return node
		}
	}
	return path[0]
}

// A search gathers the uses in some code, and in the statements that set up the variables it names.
type search struct {
	*edit.Builder
	seen  map[ast.Node]bool
	found []use
}

func (s *search) visit(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		if _, callback := node.(*ast.FuncLit); callback || node == nil || s.seen[node] {
			return false
		}
		s.seen[node] = true
		switch n := node.(type) {
		case *ast.CallExpr:
			if u, ok := callOf(s.Info, n); ok {
				s.found = append(s.found, u)
			} else {
				s.helper(n)
			}
		case *ast.AssignStmt:
			s.assignment(n)
		case *ast.CompositeLit:
			s.literal(n)
		case *ast.Ident:
			s.variable(n)
		}
		return true
	})
}

// helper visits the function that a call names, if that is in the file and yields a value of a library's type.
func (s *search) helper(call *ast.CallExpr) {
	if fn := typeutil.StaticCallee(s.Info, call); fn != nil && ofLibrary(s.Info.TypeOf(call)) {
		if decl := edit.Innermost[*ast.FuncDecl](s.Path(fn.Pos())); decl != nil && decl.Body != nil {
			s.visit(decl.Body)
		}
	}
}

func (s *search) assignment(stmt *ast.AssignStmt) {
	if field, ok := stmt.Lhs[0].(*ast.SelectorExpr); ok && len(stmt.Lhs) == 1 {
		if u, known := memberOf(s.Info, field); known {
			u.value = stmt.Rhs[0]
			s.found = append(s.found, u)
		}
	}
}

func (s *search) literal(lit *ast.CompositeLit) {
	named := namedOf(s.Info.TypeOf(lit))
	if named == nil {
		return
	}
	fields, isStruct := named.Underlying().(*types.Struct)
	if !isStruct {
		return
	}
	for field := range fields.Fields() {
		u, known := useOf(named.Obj().Pkg(), named.Obj().Name()+"."+field.Name(), lit)
		if !known {
			return
		}
		u.literal = lit
		for _, element := range lit.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); !keyed {
				return
			} else if types.ExprString(pair.Key) == field.Name() {
				u.value = pair.Value
			}
		}
		s.found = append(s.found, u)
	}
}

// variable visits the statements that declare or change a variable of a library's type.
func (s *search) variable(id *ast.Ident) {
	v, ok := s.Info.ObjectOf(id).(*types.Var)
	if !ok || v.IsField() || !s.Holds(v.Pos()) || !ofLibrary(v.Type()) {
		return
	}
	switch declaration := simpleStatement(s.Path(v.Pos())).(type) {
	case *ast.AssignStmt, *ast.ValueSpec:
		s.visit(declaration)
	}
	for _, other := range s.Uses(v) {
		switch stmt := simpleStatement(s.PathTo(other)).(type) {
		case *ast.AssignStmt:
			if rootOf(stmt.Lhs[0]) == other {
				s.visit(stmt)
			}
		case *ast.ExprStmt:
			if rootOf(stmt.X) == other {
				s.visit(stmt)
			}
		}
	}
}

// rootOf returns the name at the start of a chain of selections and calls, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.CallExpr:
		return rootOf(e.Fun)
	}
	return nil
}

// namedOf returns the named type that a type is, points to or lists, or nil.
func namedOf(t types.Type) *types.Named {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return t
	case *types.Pointer:
		return namedOf(t.Elem())
	case *types.Slice:
		return namedOf(t.Elem())
	}
	return nil
}

func ofLibrary(t types.Type) bool {
	named := namedOf(t)
	if named == nil {
		return false
	}
	_, known := useOf(named.Obj().Pkg(), named.Obj().Name(), nil)
	return known
}

func useOf(pkg *types.Package, member string, node ast.Node) (use, bool) {
	if pkg == nil {
		return use{}, false
	}
	row, known := library.Find(pkg.Path())
	return use{pkg: row, types: pkg, member: member, node: node}, known
}

// memberOf returns the member of a known library that an expression names.
func memberOf(info *types.Info, e ast.Expr) (use, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return memberOf(info, e.X)
	case *ast.Ident:
		if fn, ok := info.Uses[e].(*types.Func); ok {
			return useOf(fn.Pkg(), fn.Name(), e)
		}
	case *ast.SelectorExpr:
		selection := info.Selections[e]
		if selection == nil {
			return memberOf(info, e.Sel)
		}
		if owner := namedOf(selection.Recv()); owner != nil {
			return useOf(owner.Obj().Pkg(), owner.Obj().Name()+"."+e.Sel.Name, e)
		}
	}
	return use{}, false
}

func callOf(info *types.Info, call *ast.CallExpr) (use, bool) {
	if call == nil {
		return use{}, false
	}
	u, known := memberOf(info, call.Fun)
	u.node, u.call = call, call
	return u, known
}
