package carry

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/syntax"
)

// forward spells the statement by which the function calls its twin with one more argument.
func (h hop) forward(arg string) string {
	args := slices.Insert(namesOf(h.decl.Type.Params), h.index, arg)
	if h.index < len(args)-1 {
		args[len(args)-1] += "..."
	}
	callee := h.twin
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

// forwarded returns the argument that a function adds, if it does nothing but pass its parameters on to its twin.
func (h hop) forwarded(b *edit.Builder) ast.Expr {
	if len(h.decl.Body.List) != 1 {
		return nil
	}
	for call := range syntax.Nodes[*ast.CallExpr](h.decl.Body) {
		if h.index < len(call.Args) && b.Text(h.decl.Body.List[0]) == h.forward(b.Text(call.Args[h.index])) {
			return call.Args[h.index]
		}
	}
	return nil
}

// split gives the function's body to its twin, and has the function call that with one more argument.
func (h hop) split(b *edit.Builder, param, typ, arg string) {
	name := h.decl.Name
	b.Replace(name, fmt.Sprintf("%s{\n\t%s\n}\n\n// %s is %s with %s.\n%s%s",
		b.Between(name.Pos(), h.decl.Body.Lbrace), h.forward(arg), h.twin, name.Name, h.cargo.phrase, b.Between(h.decl.Pos(), name.Pos()), h.twin))

	addParam(b, h.decl.Type.Params, param, typ)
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
