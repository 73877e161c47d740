package lint

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// An Anchor describes a place by its code. It holds no line number, layout or message, which all
// change while a fault stays the same. Baselines store it, so it must be worked out alike for ever.
type Anchor struct {
	In     string // the enclosing declaration
	Code   string // the call, or the head of the statement
	Before string // a hash of the preceding tokens, to tell twins apart
	After  string // and of the following ones
}

func anchorAt(file *ast.File, words tokens, pos token.Pos) Anchor {
	path := syntax.Enclosing(file, pos)
	text, start := code(file, path, pos)
	before, after := words.around(int(start - file.FileStart))
	return Anchor{declaration(path), text, before, after}
}

// declaration names the top-level declaration on a path from a node to its file.
func declaration(path []ast.Node) string {
	for _, node := range slices.Backward(path) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				return node.Name.Name
			}
			receiver, _, _ := strings.Cut(types.ExprString(node.Recv.List[0].Type), "[")
			return strings.Trim(receiver, "(*)") + "." + node.Name.Name
		case *ast.ValueSpec:
			return node.Names[0].Name
		}
	}
	return ""
}

func commentAt(file *ast.File, pos token.Pos) string {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() == pos {
				return strings.Join(strings.Fields(comment.Text), " ")
			}
		}
	}
	return ""
}

// code returns the comment at pos, or else the innermost call or statement on the path to it, and where that starts.
func code(file *ast.File, path []ast.Node, pos token.Pos) (text string, start token.Pos) {
	if text := commentAt(file, pos); text != "" {
		return text, pos
	}
	for _, node := range path {
		if text := head(node); text != "" {
			return text, node.Pos()
		}
	}
	return "package", pos
}

// head spells a call or statement, whatever its layout, and without the blocks in it.
func head(node ast.Node) string {
	switch node := node.(type) {
	case *ast.CallExpr:
		return spell("", node)
	case *ast.CompositeLit:
		return spell("", node)
	case *ast.ExprStmt:
		return spell("", node.X)
	case *ast.AssignStmt:
		return spell("", node.Rhs...)
	case *ast.ValueSpec:
		return spell("var", node.Values...)
	case *ast.ReturnStmt:
		return spell("return", node.Results...)
	case *ast.ForStmt:
		return spell("for", node.Cond)
	case *ast.RangeStmt:
		return spell("for range", node.X)
	case *ast.IfStmt:
		return spell("if", node.Cond)
	case *ast.SwitchStmt:
		return spell("switch", node.Tag)
	case *ast.CaseClause:
		return spell("case", node.List...)
	case *ast.SelectStmt:
		return "select"
	case *ast.BranchStmt:
		return node.Tok.String()
	case *ast.LabeledStmt:
		return node.Label.Name + ":"
	case *ast.FuncLit, *ast.FuncDecl:
		return "func"
	}
	return ""
}

func spell(keyword string, exprs ...ast.Expr) string {
	var texts []string
	for _, e := range exprs {
		if e != nil {
			texts = append(texts, types.ExprString(ast.Unparen(e)))
		}
	}
	return strings.TrimSpace(keyword + " " + strings.Join(texts, ", "))
}
