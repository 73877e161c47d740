package cycle

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

var needsLock = regexp.MustCompile(`(?i)locked$|(lock|mutex|\bmu) (must be|is) held|holding (the )?\S*(lock|mu)|must hold`)

// Locked reports whether a mutex may be held at a point: its function has taken one, or one that calls it has.
func (c *Cycle) Locked(p edit.Point) bool { return c.lockedAt(p.Pos(), map[ast.Decl]bool{}) }

func (c *Cycle) lockedAt(pos token.Pos, seen map[ast.Decl]bool) bool {
	path := c.Files.Path(pos)
	held := map[string]bool{}
	for _, node := range slices.Backward(path) {
		if _, detached := node.(*ast.GoStmt); detached {
			clear(held)
			seen[c.Files.DeclAt(pos)] = true
		}
		for _, stmt := range edit.Statements(node) {
			if s, ok := stmt.(*ast.ExprStmt); ok && s.End() <= pos {
				c.noteLock(s.X, held)
			}
		}
	}
	decl, ok := c.Files.DeclAt(pos).(*ast.FuncDecl)
	if len(held) > 0 || !ok || seen[decl] {
		return len(held) > 0
	}
	seen[decl] = true
	return needsLock.MatchString(decl.Name.Name) || needsLock.MatchString(decl.Doc.Text()) ||
		slices.ContainsFunc(c.Uses(c.Info.Defs[decl.Name]), func(use *ast.Ident) bool { return c.lockedAt(use.Pos(), seen) })
}

// noteLock updates the mutexes that are held, by their spelling, for an expression that may take or release one.
func (c *Cycle) noteLock(e ast.Expr, held map[string]bool) {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && syntax.Callee(c.Info, call) != "" {
		switch method.Sel.Name {
		case "Lock", "RLock":
			held[c.Text(method.X)] = true
		case "Unlock", "RUnlock":
			delete(held, c.Text(method.X))
		}
	}
}
