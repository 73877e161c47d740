package baseline

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// An Entry describes a finding by its code. It holds no line number, layout, directory or
// message, which all change while the fault stays the same.
type Entry struct {
	Package string `json:"package"` // the import path
	File    string `json:"file"`    // the base name
	In      string `json:"in"`      // the enclosing declaration
	Rule    string `json:"rule"`
	Code    string `json:"code"`   // the call, or the head of the statement
	Before  string `json:"before"` // a hash of the preceding tokens, to tell twins apart
	After   string `json:"after"`  // and of the following ones
}

// entriesOf returns an entry for each finding of a run.
func entriesOf(result *lint.Result) []Entry {
	var entries []Entry
	streams := map[*ast.File]tokens{}
	for _, f := range result.Findings {
		i := slices.IndexFunc(f.Package.Syntax, func(file *ast.File) bool { return file.FileStart <= f.Pos && f.Pos <= file.FileEnd })
		file, lines := f.Package.Syntax[i], f.Package.Fset.File(f.Pos)
		if streams[file] == nil {
			streams[file] = scan(result.Sources[lines.Name()])
		}
		path, _ := astutil.PathEnclosingInterval(file, f.Pos, f.Pos+1)
		text, start := code(file, path, f.Pos)
		e := Entry{
			Package: f.Package.PkgPath,
			File:    filepath.Base(f.Place.File),
			In:      declaration(path),
			Rule:    f.Rule,
			Code:    text,
		}
		e.Before, e.After = streams[file].around(lines.Offset(start))
		entries = append(entries, e)
	}
	return entries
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
