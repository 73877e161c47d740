package carry

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// forward spells the statement by which the function calls its variant with one more argument.
func (h hop) forward(arg string) string {
	args := slices.Insert(namesOf(h.decl.Type.Params), h.index, arg)
	if h.index < len(args)-1 {
		args[len(args)-1] += "..."
	}
	callee := h.variant
	if h.decl.Recv != nil {
		callee = namesOf(h.decl.Recv)[0] + "." + callee
	}
	if h.decl.Type.TypeParams != nil {
		callee += "[" + strings.Join(namesOf(h.decl.Type.TypeParams), ", ") + "]"
	}
	forward := callee + "(" + strings.Join(args, ", ") + ")"
	if h.decl.Type.Results != nil {
		forward = "return " + forward
	}
	return forward
}

// forwarded returns the argument that a function adds, if it does nothing but pass its parameters
// on to its variant. The variant is known by its comment, since a user's key may be any kind of key.
func (h hop) forwarded(b *edit.Builder) ast.Expr {
	isVariant := func(decl ast.Decl) bool {
		variant, ok := decl.(*ast.FuncDecl)
		return ok && strings.HasPrefix(variant.Doc.Text(), h.comment())
	}
	if len(h.decl.Body.List) != 1 || !slices.ContainsFunc(b.Files.FileAt(h.decl.Pos()).Decls, isVariant) {
		return nil
	}
	for call := range syntax.Nodes[*ast.CallExpr](h.decl.Body) {
		if h.index < len(call.Args) && b.Text(h.decl.Body.List[0]) == h.forward(b.Text(call.Args[h.index])) {
			return call.Args[h.index]
		}
	}
	return nil
}

// split gives the function's body to its variant, which takes one more parameter, and puts another body in its place.
func (h hop) split(b *edit.Builder, param, typ, body string) {
	name := h.decl.Name
	b.Replace(name, fmt.Sprintf("%s{\n\t%s\n}\n\n// %s\n%s%s",
		b.Between(name.Pos(), h.decl.Body.Lbrace), strings.ReplaceAll(body, "\n", "\n\t"), h.comment(), b.Between(h.decl.Pos(), name.Pos()), h.variant))

	addParam(b, h.decl.Type.Params, param, typ)
}

// comment is that of the variant.
func (h hop) comment() string {
	return fmt.Sprintf("%s is %s with %s.", h.variant, h.decl.Name.Name, h.cargo.phrase)
}

// unexported lowers the start of a name: Send gives send, and POST post.
func unexported(name string) string {
	letters := []rune(name)
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		if i == 0 || i+1 == len(letters) || !unicode.IsLower(letters[i+1]) {
			letters[i] = unicode.ToLower(letters[i])
		}
	}
	return string(letters)
}

// forwardable reports whether a function can pass all that it is given to another.
func forwardable(signature *types.Signature) bool {
	unnamed := func(v *types.Var) bool { return v != nil && (v.Name() == "" || v.Name() == "_") }
	return !unnamed(signature.Recv()) && !slices.ContainsFunc(slices.Collect(signature.Params().Variables()), unnamed)
}
