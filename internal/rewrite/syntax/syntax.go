// Package syntax answers small questions about type-checked syntax, for the fixes.
package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
)

// A Func is a function declaration or literal.
type Func struct {
	Node      ast.Node
	Body      *ast.BlockStmt
	Signature *types.Signature
	Results   *ast.FieldList
}

// FuncAt returns the innermost function in a path of nodes. Its Body is nil if there is none.
func FuncAt(info *types.Info, path []ast.Node) Func {
	for _, node := range path {
		switch n := node.(type) {
		case *ast.FuncLit:
			signature, _ := info.TypeOf(n).(*types.Signature)
			return Func{n, n.Body, signature, n.Type.Results}
		case *ast.FuncDecl:
			signature, _ := info.TypeOf(n.Name).(*types.Signature)
			return Func{n, n.Body, signature, n.Type.Results}
		}
	}
	return Func{}
}

// Nodes yields the nodes of one type under a root, in order, but none within a function literal.
func Nodes[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		more := true
		ast.Inspect(root, func(node ast.Node) bool {
			if n, ok := node.(N); ok && more {
				more = yield(n)
			}
			_, literal := node.(*ast.FuncLit)
			return more && !literal
		})
	}
}

// Has reports whether one of those nodes passes a test.
func Has[N ast.Node](root ast.Node, holds func(N) bool) bool {
	for n := range Nodes[N](root) {
		if holds(n) {
			return true
		}
	}
	return false
}

// Operands splits an expression at an operator: a && b && c has three for &&, and one for ||.
func Operands(e ast.Expr, op token.Token) []ast.Expr {
	if binary, ok := e.(*ast.BinaryExpr); ok && binary.Op == op {
		return append(Operands(binary.X, op), Operands(binary.Y, op)...)
	}
	return []ast.Expr{ast.Unparen(e)}
}

// Root returns the identifier that begins a chain of selectors, or nil.
func Root(e ast.Expr) *ast.Ident {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return Root(selector.X)
	}
	id, _ := e.(*ast.Ident)
	return id
}

// Unlabelled returns a statement without its labels.
func Unlabelled(stmt ast.Stmt) ast.Stmt {
	if labelled, ok := stmt.(*ast.LabeledStmt); ok {
		return Unlabelled(labelled.Stmt)
	}
	return stmt
}

// LoopBody returns the body of a loop, and nil for any other node.
func LoopBody(node ast.Node) *ast.BlockStmt {
	switch loop := node.(type) {
	case *ast.ForStmt:
		return loop.Body
	case *ast.RangeStmt:
		return loop.Body
	}
	return nil
}

// Clauses returns the body of a switch or a select, and nil for any other node.
func Clauses(node ast.Node) *ast.BlockStmt {
	switch n := node.(type) {
	case *ast.SwitchStmt:
		return n.Body
	case *ast.TypeSwitchStmt:
		return n.Body
	case *ast.SelectStmt:
		return n.Body
	}
	return nil
}

// Target returns the statement that a break or a continue with no label is about, given the nodes around it.
func Target(tok token.Token, path []ast.Node) ast.Node {
	for _, node := range path {
		if LoopBody(node) != nil || tok == token.BREAK && Clauses(node) != nil {
			return node
		}
	}
	return nil
}

// Leaves reports whether a block ends in a return or a jump.
func Leaves(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}

// LeavesIf reports whether a statement does nothing but go elsewhere on a condition.
func LeavesIf(stmt ast.Stmt, cond string) bool {
	check, ok := stmt.(*ast.IfStmt)
	return ok && check.Init == nil && check.Else == nil && types.ExprString(check.Cond) == cond && Leaves(check.Body)
}

// Literal returns the composite literal that an expression is, or takes the address of. Else it returns nil.
func Literal(e ast.Expr) *ast.CompositeLit {
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	literal, _ := e.(*ast.CompositeLit)
	return literal
}

// Field returns the value that a struct literal gives a field by name, or nil.
func Field(literal *ast.CompositeLit, name string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && types.ExprString(pair.Key) == name {
			return pair.Value
		}
	}
	return nil
}
