package keyinloop

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/verify"
)

var fix = rule.Fixer{Draft: draft, Changes: verify.Details}

const keyName = "operationKey"

// A fixer works out the fix of one fault.
type fixer struct {
	*edit.Builder
	fault *finding.Fault
}

// draft has every attempt send the key that the first one sends.
func draft(b *edit.Builder, f *finding.Fault) *edit.Fix {
	x := fixer{b, f}
	site, key := x.locate()
	if key == nil {
		x.supplyToken()
		return b.Fix("Give the input a key once, for all attempts")
	}
	switch route := carry.To(b, f.Retry, site); {
	case route == nil:
		x.yieldToCaller(key)
	case route.Direct() && key.Pos() < route.Start.Pos():
	case route.Bypass != nil:
		x.moveBoth(route, key)
	case x.renews():
		x.dropRenewal(route, key)
	case x.movable(route, key):
		x.move(route, key)
	default:
		x.keepFirst(route, key)
	}
	return b.Fix("Make the idempotency key once, for all attempts")
}

// move makes the key just before the retry.
func (x fixer) move(route *carry.Route, key ast.Expr) {
	if definition := x.definitionBy(key); definition != nil && route.Direct() && x.canMove(definition, route.Start) {
		x.Declare(route.Start, x.lifted(definition))
		x.Delete(definition)
		return
	}
	x.Replace(key, route.Carry(x.value(key)))
}

// moveBoth is move for a retry whose first attempt stands before the loop, and makes its key in the same words.
func (x fixer) moveBoth(route *carry.Route, key ast.Expr) {
	for node := range ast.Preorder(route.Bypass) {
		if first, ok := node.(ast.Expr); ok && x.Text(first) == x.Text(key) && x.movable(route, key) {
			name := route.Carry(x.value(key))
			x.Replace(first, name)
			x.Replace(key, name)
			return
		}
	}
}

func (x fixer) value(key ast.Expr) carry.Value {
	return carry.Value{Name: keyName, Type: "string", Make: func(token.Pos) string { return x.lifted(key) }}
}

// lifted returns the source of a node without its indentation, for use elsewhere.
func (x fixer) lifted(node ast.Node) string {
	text := x.Text(node)
	if strings.Contains(text, "\n") && strings.Contains(text, "`") {
		x.Spoil() // the indentation may be part of a string
	}
	return edit.Loose(strings.ReplaceAll(text, "\n"+x.Indent(node.Pos()), "\n"))
}

// keepFirst leaves the key where it is made, since it needs something of the attempt's, and makes it the first time only.
func (x fixer) keepFirst(route *carry.Route, key ast.Expr) {
	stmt := x.evaluatedBy(key)
	if stmt == nil || !x.isString(key) || x.isKept(key) {
		return
	}
	var kept string
	if route.Direct() {
		kept = x.Fresh(route.Start.Pos(), keyName)
		x.Declare(route.Start, "var "+kept+" string")
	} else {
		kept = "*" + route.Carry(carry.Value{Name: keyName, Type: "*string", Make: func(token.Pos) string { return "new(string)" }})
	}
	x.InsertBefore(stmt, fmt.Sprintf("if %s == \"\" {\n\t%[1]s = %s\n}", kept, strings.ReplaceAll(x.lifted(key), "\n", "\n\t")))
	x.Replace(key, kept)
}

// isKept reports whether the function already asks if the key, or the variable that it is assigned to, is empty.
func (x fixer) isKept(key ast.Expr) bool {
	path := x.PathTo(key)
	asks := func(expr ast.Expr) bool {
		return strings.Contains(x.Text(path[len(path)-2]), "if "+x.Text(expr)+` == ""`)
	}
	assignment, assigned := path[1].(*ast.AssignStmt)
	return asks(key) || assigned && asks(assignment.Lhs[0])
}

func (x fixer) isString(expr ast.Expr) bool {
	return x.Info.Types[expr].IsValue() && types.Identical(x.Info.TypeOf(expr), types.Typ[types.String])
}
