package carry

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// A hop is a function on a route that needs one more parameter. If it may have callers off the
// route, it keeps its signature: its body moves to a variant that has the parameter, and the
// calls on the route go to the variant.
type hop struct {
	decl    *ast.FuncDecl
	closure *ast.FuncLit // in place of decl; all its callers are in sight, so it needs no variant
	calls   []*ast.CallExpr
	variant string // "" if the function itself takes the parameter
	index   int    // of the new parameter
	cargo   cargo
	passed  ast.Expr // what the function gives its variant, if an earlier fix has made that
}

// A cargo is what a variant is given, as its name and its comment say it.
type cargo struct{ suffix, phrase string }

// addHop adds a function to the route, if it can have a variant.
func (r *Route) addHop(decl *ast.FuncDecl, calls []*ast.CallExpr) bool {
	h, ok := newHop(r.b, decl, calls, cargo{"WithKey", "the idempotency key that all attempts share"})
	if ok {
		r.hops = append(r.hops, h)
	}
	return ok
}

// servesOnly reports whether some calls are all that can ever reach a function.
func servesOnly(b *edit.Builder, fn *types.Func, calls []*ast.CallExpr) bool {
	offRoute := func(use *ast.Ident) bool { return !slices.Contains(calls, b.Files.CallOf(use)) }
	return !reachesImporters(b, fn) && !b.Files.Unseen(fn.Name()) && !slices.ContainsFunc(b.Uses(fn), offRoute) &&
		(fn.Signature().Recv() == nil || !edit.Index(b.Files, interfaceMethods)[fn.Name()])
}

// reachesImporters reports whether another package may call a function. It cannot call a method of a type that it cannot name or be handed.
func reachesImporters(b *edit.Builder, fn *types.Func) bool {
	if !fn.Exported() || b.Pass.Pkg.Name() == "main" {
		return false
	}
	recv := fn.Signature().Recv()
	if recv == nil {
		return true
	}
	owner := syntax.TypeName(recv.Type())
	return owner == nil || owner.Exported() || slices.ContainsFunc(b.Uses(owner), func(use *ast.Ident) bool {
		path := b.PathTo(use)
		if field := edit.Innermost[*ast.Field](path); field != nil && edit.Innermost[*ast.StructType](path) != nil {
			return len(field.Names) == 0 || field.Names[0].IsExported()
		}
		decl, inFunc := b.Files.DeclAt(use.Pos()).(*ast.FuncDecl)
		return !inFunc || decl.Name.IsExported() && decl.Type.Results != nil && edit.Contains(decl.Type.Results, use.Pos())
	})
}

type methodNames map[string]bool

// interfaceMethods returns the names of the methods that the interfaces of a package, and of those that it imports, ask for.
func interfaceMethods(fs *edit.Files) methodNames {
	names := methodNames{}
	for _, obj := range fs.Pass.TypesInfo.Defs {
		if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
			names[fn.Name()] = true
		}
	}
	for _, pkg := range fs.Pass.Pkg.Imports() {
		for _, name := range pkg.Scope().Names() {
			if iface, ok := pkg.Scope().Lookup(name).Type().Underlying().(*types.Interface); ok {
				for method := range iface.Methods() {
					names[method.Name()] = true
				}
			}
		}
	}
	return names
}

func newHop(b *edit.Builder, decl *ast.FuncDecl, calls []*ast.CallExpr, c cargo) (h hop, ok bool) {
	fn, ok := b.Info.Defs[decl.Name].(*types.Func)
	if !ok || !forwardable(fn.Signature()) {
		return h, false
	}
	h = hop{decl: decl, calls: calls, variant: unexported(fn.Name()) + c.suffix, index: fn.Signature().Params().Len(), cargo: c}
	if fn.Signature().Variadic() {
		h.index--
	}
	recv := fn.Signature().Recv()
	taken := recv != nil && hasMember(b, recv.Type(), h.variant) || b.Unused(b.Files.FileAt(decl.Pos()), h.variant) != h.variant || b.Files.Unseen(h.variant)
	recurs := slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return call == nil || edit.Contains(decl, call.Pos()) })
	switch h.passed = h.forwarded(b); {
	case strings.HasSuffix(fn.Name(), c.suffix):
		return h, false
	case h.passed != nil:
	case !recurs && servesOnly(b, fn, calls):
		h.variant = ""
	case taken:
		return h, false
	}
	return h, !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return !h.canRedirect(b, call, fn) })
}

func hasMember(b *edit.Builder, typ types.Type, name string) bool {
	_, index, _ := types.LookupFieldOrMethod(typ, true, b.Pass.Pkg, name)
	return index != nil
}

func (h hop) canRedirect(b *edit.Builder, call *ast.CallExpr, fn *types.Func) bool {
	if call == nil || edit.CalledName(call) == nil || typeutil.StaticCallee(b.Info, call) != fn || len(call.Args) < h.index {
		return false
	}
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return true
	}
	selection := b.Info.Selections[selector]
	return selection != nil && selection.Kind() == types.MethodVal && (h.passed != nil || !hasMember(b, selection.Recv(), h.variant))
}

// addParam adds the last parameter that is not variadic. It shares its type with the one before, if it can.
func addParam(b *edit.Builder, params *ast.FieldList, name, typ string) {
	leading := slices.DeleteFunc(slices.Clone(params.List), func(field *ast.Field) bool {
		_, variadic := field.Type.(*ast.Ellipsis)
		return variadic
	})
	if n := len(leading); n > 0 && b.Text(leading[n-1].Type) == typ {
		names := leading[n-1].Names
		b.Insert(names[len(names)-1].End(), ", "+name)
		return
	}
	extend(b, params.Opening, leading, len(params.List), name+" "+typ)
}

// widen gives a closure one more parameter, and its calls the argument. It returns the parameter's name.
func (h hop) widen(b *edit.Builder, typ, arg string) string {
	param := b.Unused(h.closure, "key")
	addParam(b, h.closure.Type.Params, param, typ)
	for _, call := range h.calls {
		addArg(b, call, len(call.Args), arg)
	}
	return param
}

// redirect gives a call the argument, and has it go to the variant if there is one.
func (h hop) redirect(b *edit.Builder, call *ast.CallExpr, arg string) {
	if h.variant != "" {
		b.Replace(edit.CalledName(call), h.variant)
	}
	addArg(b, call, h.index, arg)
}

func addArg(b *edit.Builder, call *ast.CallExpr, index int, arg string) {
	if len(call.Args) == 1 {
		b.Tighten(call.Args[0])
	}
	extend(b, call.Lparen, call.Args[:index], len(call.Args), arg)
}

// extend adds an item to a list of some length, after its leading items. It rewrites
// the byte at that point, so as to stay outside what other fixes wrap around an item.
func extend[N ast.Node](b *edit.Builder, opening token.Pos, leading []N, length int, item string) {
	switch {
	case len(leading) > 0:
		last, gap := leading[len(leading)-1], " "
		if indent := b.Indent(last.Pos()); b.Between(b.LineStart(last.Pos()), b.LineEnd(last.Pos())) == indent+b.Text(last)+"," {
			gap = "\n" + indent // each item has a line of its own
		}
		b.ReplaceRange(last.End(), last.End()+1, ","+gap+item+b.Between(last.End(), last.End()+1))
	case length > 0:
		b.ReplaceRange(opening, opening+1, "("+item+", ")
	default:
		b.ReplaceRange(opening, opening+1, "("+item)
	}
}

func namesOf(fields *ast.FieldList) (names []string) {
	for _, field := range fields.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}
