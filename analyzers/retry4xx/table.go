package retry4xx

import (
	"go/ast"
	"go/types"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// mentions are the constants in a package that may be statuses, by value.
type mentions map[int][]ast.Expr

func findMentions(files *edit.Files) mentions {
	found := mentions{}
	for file := range files.All() {
		ast.Inspect(file, func(node ast.Node) bool {
			e, _ := node.(ast.Expr)
			if n := syntax.Int(files.Pass.TypesInfo, e); n >= http.StatusBadRequest && n < http.StatusInternalServerError {
				found[n] = append(found[n], e)
				return false
			}
			return true
		})
	}
	return found
}

// unlist takes a fault's statuses out of the table that has them retried. It returns nil
// if the package names one elsewhere too, or if a comment may give a reason for it.
func unlist(b *edit.Builder, f *finding.Fault) *edit.Fix {
	for _, o := range f.Outcomes {
		named := edit.Index(b.Files, findMentions)[o.Status]
		if len(named) != 1 {
			return nil
		}
		path := b.PathTo(named[0])
		table := edit.Innermost[*ast.CompositeLit](path)
		if table == nil || !isStatusTable(b, table) || isExplained(b, table, o.Status) {
			return nil
		}
		b.DropElement(table, path[slices.Index(path, ast.Node(table))-1].(ast.Expr))
	}
	return b.Fix("Take the status out of the table of those to retry")
}

// isStatusTable reports whether a literal is a list or a set of numbers that has a server's error in it.
func isStatusTable(b *edit.Builder, table *ast.CompositeLit) bool {
	return holdsNumbers(b.Info.TypeOf(table)) &&
		slices.ContainsFunc(table.Elts, func(e ast.Expr) bool {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				e = pair.Key
			}
			return syntax.Int(b.Info, e) >= http.StatusInternalServerError
		})
}

// holdsNumbers reports whether a type is a list or a set of ints.
func holdsNumbers(t types.Type) bool {
	return slices.Contains([]string{"[]int", "map[int]bool", "map[int]struct{}"}, t.Underlying().String())
}

// isExplained reports whether there is a comment within a table, or one about a status in its declaration.
func isExplained(b *edit.Builder, table *ast.CompositeLit, status int) bool {
	about := regexp.MustCompile(`(?i)\b4\d\d\b|` + strings.ReplaceAll(http.StatusText(status), " ", " ?"))
	decl := b.Files.DeclAt(table.Pos())
	return slices.ContainsFunc(b.Files.FileAt(table.Pos()).Comments, func(c *ast.CommentGroup) bool {
		near := c.Pos() < decl.End() && b.NextLine(c.End()-1) >= decl.Pos()
		return table.Pos() < c.Pos() && c.Pos() < b.LineEnd(table.End()) || near && about.MatchString(c.Text())
	})
}
