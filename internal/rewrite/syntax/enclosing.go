package syntax

import (
	"go/ast"
	"go/token"
	"sort"

	"golang.org/x/tools/go/ast/astutil"
)

// DeclAt returns the top-level declaration that holds a position, or nil.
func DeclAt(file *ast.File, pos token.Pos) ast.Decl {
	i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
	if i == len(file.Decls) || file.Decls[i].Pos() > pos {
		return nil
	}
	return file.Decls[i]
}

// Enclosing returns the nodes that enclose a position, innermost first and the file last.
// It searches one declaration, so that its cost does not grow with the file.
func Enclosing(file *ast.File, pos token.Pos) []ast.Node {
	narrowed := *file
	if decl := DeclAt(file, pos); decl != nil {
		narrowed.Decls = []ast.Decl{decl}
	}
	path, _ := astutil.PathEnclosingInterval(&narrowed, pos, pos+1)
	path[len(path)-1] = file
	return path
}
