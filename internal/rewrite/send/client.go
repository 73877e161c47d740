package send

import (
	"go/ast"
	"go/types"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/settings"
)

// WrapClient puts the client of a call for which ByClient holds between opening and a closing
// parenthesis. Two rules can do so at once, if one passes b.Wrap and the other b.WrapOutside.
// With a dot import of net/http they cannot.
func WrapClient(b *edit.Builder, call *ast.CallExpr, opening string, wrap func(node ast.Node, before, after string)) {
	selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok {
		b.Replace(call.Fun, opening+b.Std(call.Pos(), "net/http", "DefaultClient")+")."+b.Text(ast.Unparen(call.Fun)))
		return
	}
	// If notimeout's fix is applied to the same call, both must make the same edit to its client.
	timeoutIsFixed := !standInOf(b).limit.Guessed || settings.Of(b.Pass).UnsafeFixes
	switch client, bare := clientOf(b, selector), ast.Unparen(selector.X); {
	case timeoutIsFixed && UseStandIn(b, call):
	case client != b.Text(bare):
		b.Replace(selector.X, client)
	default:
		b.Unparen(selector.X)
	}
	wrap(selector.X, opening, ")")
}

// clientOf spells out the *http.Client that a method or a function of net/http uses.
func clientOf(b *edit.Builder, selector *ast.SelectorExpr) string {
	text := b.Text(ast.Unparen(selector.X))
	selection := b.Info.Selections[selector]
	if selection == nil {
		return text + ".DefaultClient"
	}
	if selection.Kind() != types.MethodVal {
		b.Spoil()
	}
	typ, path := selection.Recv(), selection.Index()
	if len(path) > 1 {
		text = b.Text(selector.X)
	}
	for _, i := range path[:len(path)-1] {
		field := pointee(typ).Underlying().(*types.Struct).Field(i)
		if !field.Exported() && field.Pkg() != b.Pass.Pkg {
			b.Spoil()
		}
		text, typ = text+"."+field.Name(), field.Type()
	}
	if pointee(typ) == typ {
		return "&" + text
	}
	return text
}

func pointee(typ types.Type) types.Type {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return typ
}
