package scope

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// findRemote marks the functions that are not shown to be local.
//
// A function is local if every error that it may pass on comes from a call that is known and local. Any of these
// may stand for a request, and so makes it remote, along with all its callers:
//
//	conn, err := net.Dial("tcp", addr) // a remote function of the standard library
//	err := c.conn.Flush()              // a method of a type that syntax does not show
//	hook(c)                            // a func value
//	c.frames <- frame                  // work for another goroutine
//	return r.err                       // an error that an earlier call has left
func (g *graph) findRemote() {
	if !g.Networked {
		return
	}
	callers := map[*function][]*function{}
	var remote []*function
	for _, f := range g.functions {
		g.examine(f)
		for _, callee := range f.relies {
			callers[callee] = append(callers[callee], f)
		}
		if f.remote {
			remote = append(remote, f)
		}
	}
	for i := 0; i < len(remote); i++ {
		for _, caller := range callers[remote[i]] {
			if !caller.remote {
				caller.remote, remote = true, append(remote, caller)
			}
		}
	}
}

// examine looks at one function's own body. It marks it as remote, or else notes the calls that it relies on.
func (g *graph) examine(f *function) {
	f.remote = slices.ContainsFunc(f.imported, func(m member) bool { return IsRemoteStandard(m.path, m.name) })
	sources := errorSources(f.FuncDecl)
	ast.Inspect(f.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SendStmt:
			f.remote = true
		case *ast.SelectorExpr:
			f.remote = f.remote || sources[node] && f.imports.pathOf(node) == ""
		case *ast.CallExpr:
			f.remote = f.remote || !g.resolve(f, node.Fun, sources[node])
		}
		return !f.remote
	})
}

// resolve notes what a function relies on in calling something, and reports
// whether the call may be local. Fallible says that the call may yield an error.
func (g *graph) resolve(f *function, callee ast.Expr, fallible bool) bool {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.IndexExpr:
		return g.resolve(f, callee.X, fallible)
	case *ast.IndexListExpr:
		return g.resolve(f, callee.X, fallible)
	case *ast.Ident:
		if target := g.byName[callee.Name]; target != nil {
			f.relies = append(f.relies, target)
			return true
		}
		// If it is no conversion and no builtin, it is a func value.
		return g.types[callee.Name] != nil || types.Universe.Lookup(callee.Name) != nil
	case *ast.SelectorExpr:
		if path := f.imports.pathOf(callee); path != "" {
			return !fallible || g.resolveImported(f, member{path, callee.Sel.Name})
		}
		return g.resolveMethod(f, callee, fallible)
	case *ast.CallExpr:
		return false // a func value that another call returns
	}
	return true // a function literal, whose body is examined with the rest, or a conversion
}

func (g *graph) resolveImported(f *function, callee member) bool {
	imported, ok := g.Imports[callee.path]
	if !ok {
		return !takesStream(callee)
	}
	if imported.Networked {
		f.foreign = append(f.foreign, ir.Qualify(callee.path, callee.name))
	}
	return true
}

// takesStream reports whether a function of the standard library reads or writes a stream, which may be a socket.
func takesStream(fn member) bool {
	switch fn.path {
	case "io", "io/ioutil", "encoding/binary":
		return fn.name != "ReadFile" && fn.name != "WriteFile"
	case "fmt":
		return strings.HasPrefix(fn.name, "F")
	}
	return false
}

func (g *graph) resolveMethod(f *function, callee *ast.SelectorExpr, fallible bool) bool {
	name := callee.Sel.Name
	if target := g.byName[f.receiver+"."+name]; target != nil && isName(callee.X, f.receiverName()) {
		f.relies = append(f.relies, target)
		return true
	}
	if !token.IsExported(name) && !g.members[name] {
		f.relies = append(f.relies, g.methods[name]...) // no other package can declare it
		return true
	}
	return !fallible || guess.LocalMethod.Matches(name)
}

// errorSources returns the expressions of a function whose value may be an error: those that it
// returns as one, or gives to a variable that it returns as one or compares with nil.
func errorSources(fn *ast.FuncDecl) map[ast.Expr]bool {
	sources, variables := map[ast.Expr]bool{}, map[string]bool{}
	returnsError := isErrorType(lastResult(fn.Type))
	if returnsError {
		for _, name := range fn.Type.Results.List[len(fn.Type.Results.List)-1].Names {
			variables[name.Name] = true
		}
	}
	note := func(e ast.Expr) {
		if id, ok := e.(*ast.Ident); ok {
			variables[id.Name] = true
		}
	}

	var assignments []*ast.AssignStmt
	ast.Inspect(fn.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ReturnStmt:
			if returnsError && len(node.Results) > 0 {
				last := node.Results[len(node.Results)-1]
				sources[last] = true
				note(last)
				// return wrap(c.send())
				if wrapper, ok := last.(*ast.CallExpr); ok && len(wrapper.Args) == 1 {
					_, isCall := wrapper.Args[0].(*ast.CallExpr)
					sources[wrapper.Args[0]] = isCall
				}
			}
		case *ast.BinaryExpr:
			if isName(node.Y, "nil") {
				note(node.X)
			}
		case *ast.AssignStmt:
			assignments = append(assignments, node)
		}
		return true
	})

	for _, assignment := range assignments {
		target, value := assignment.Lhs[len(assignment.Lhs)-1], assignment.Rhs[len(assignment.Rhs)-1]
		id, isVariable := target.(*ast.Ident)
		_, isCall := value.(*ast.CallExpr)
		// A field is checked elsewhere, as after "r.rows, r.err = db.Query(q)".
		if isVariable && variables[id.Name] && (isCall || returnsError) || isCall && !isVariable && len(assignment.Lhs) > 1 {
			sources[value] = true
		}
	}
	return sources
}

// isErrorType reports whether a type is error, or one of the package's own such as *RetryError. It may be nil.
func isErrorType(typ ast.Expr) bool {
	name := baseType(typ)
	return name == "error" || strings.HasSuffix(name, "Error")
}

// locals returns the functions that importers can call, that can fail, and that are shown to be local.
func (g *graph) locals() (locals []Local) {
	if !g.Networked {
		return nil // all are
	}
	for _, f := range g.functions {
		if !f.remote && f.Name.IsExported() && isErrorType(lastResult(f.Type)) {
			locals = append(locals, Local{f.name, foreignCalls(f)})
		}
	}
	slices.SortFunc(locals, func(a, b Local) int { return cmp.Compare(a.Name, b.Name) })
	return locals
}

// foreignCalls returns the functions of other packages that a function relies on, itself or through its callees.
func foreignCalls(f *function) []string {
	names, seen := map[string]bool{}, map[*function]bool{f: true}
	for queue := []*function{f}; len(queue) > 0; queue = queue[1:] {
		for _, name := range queue[0].foreign {
			names[name] = true
		}
		for _, callee := range queue[0].relies {
			if !seen[callee] {
				seen[callee], queue = true, append(queue, callee)
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}
