package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// testHelpers are functions that serve tests from outside a _test.go file.
type testHelpers []*ast.FuncDecl

func (h testHelpers) contain(pos token.Pos) bool {
	return slices.ContainsFunc(h, func(fn *ast.FuncDecl) bool { return fn.Pos() <= pos && pos < fn.End() })
}

// testHelpersOf returns the functions of a package that are handed a test, as in
//
//	func StartServer(t testing.TB) string
//	func (f *fixture) Await() // where fixture has a field of type *testing.T
//
// and the unexported functions that only those use.
func testHelpersOf(pass *analysis.Pass) (helpers testHelpers) {
	if !slices.ContainsFunc(pass.Pkg.Imports(), func(pkg *types.Package) bool { return pkg.Path() == "testing" }) {
		return nil
	}
	decls := map[types.Object]*ast.FuncDecl{}
	users := map[types.Object][]types.Object{} // nil stands for a declaration that is no function
	for _, file := range pass.Files {
		if isTest(pass, file) {
			continue
		}
		for _, decl := range file.Decls {
			var user types.Object
			if fn, ok := decl.(*ast.FuncDecl); ok {
				user = pass.TypesInfo.Defs[fn.Name]
				decls[user] = fn
			}
			for _, used := range functionsUsed(pass.TypesInfo, decl) {
				if used != user {
					users[used] = append(users[used], user)
				}
			}
		}
	}

	answers := map[types.Object]bool{}
	var helps func(types.Object) bool
	helps = func(obj types.Object) bool {
		fn, ok := obj.(*types.Func)
		if answer, asked := answers[obj]; asked || !ok {
			return answer
		}
		answers[fn] = takesTest(fn.Signature()) // the answer for now, to functions that use each other in a ring
		if !answers[fn] && !fn.Exported() && len(users[fn]) > 0 {
			answers[fn] = !slices.ContainsFunc(users[fn], func(user types.Object) bool { return !helps(user) })
		}
		return answers[fn]
	}
	for obj, decl := range decls {
		if helps(obj) {
			helpers = append(helpers, decl)
		}
	}
	return helpers
}

func functionsUsed(info *types.Info, decl ast.Decl) (used []types.Object) {
	for node := range ast.Preorder(decl) {
		if id, ok := node.(*ast.Ident); ok {
			if fn, ok := info.Uses[id].(*types.Func); ok {
				used = append(used, fn.Origin())
			}
		}
	}
	return used
}

// takesTest reports whether a function gets a test in a parameter, or in a field of its receiver.
func takesTest(sig *types.Signature) bool {
	vars := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		if receiver, ok := pointee(sig.Recv().Type()).Underlying().(*types.Struct); ok {
			vars = slices.AppendSeq(vars, receiver.Fields())
		}
	}
	return slices.ContainsFunc(vars, func(v *types.Var) bool {
		return slices.Contains(testTypes, types.TypeString(pointee(v.Type()), nil))
	})
}

var testTypes = []string{"testing.TB", "testing.T", "testing.B", "testing.F", "testing.M"}

func pointee(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	return types.Unalias(t)
}
