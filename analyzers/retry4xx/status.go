package retry4xx

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// A status tells how a cycle can learn the status of its last attempt.
type status struct {
	from  *types.Var // a response, a status code, an error, or a struct of the package's own
	field string     // that holds the status, in that struct or in the error's type, unless that is a number
	typed string     // a new variable of the error's type
}

func (st *status) visible(c *cycle.Cycle, pos token.Pos) bool { return c.Sees(pos, st.from) }

// spell returns the status as an expression at a position, and what must hold for that to be evaluated.
func (st *status) spell(c *cycle.Cycle, pos token.Pos) (code string, given condition) {
	mayBeNil := types.AssignableTo(types.Typ[types.UntypedNil], st.from.Type())
	switch name := st.from.Name(); {
	case st.typed != "":
		if code = st.typed + "." + st.field; st.field == "" {
			code = "int(" + st.typed + ")"
		}
		return code, condition{c.Std(pos, "errors", "As") + "(" + name + ", &" + st.typed + ")"}
	case syntax.Is(st.from.Type(), syntax.Error):
		return c.Kit(pos, "StatusOf") + "(" + name + ")", nil
	case st.field == "":
		return name, nil
	case !mayBeNil || c.Dereferenced(pos, st.from):
		return name + "." + st.field, nil
	default:
		return name + "." + st.field, condition{name + " != nil"}
	}
}

// findStatus returns the plainest way to the status, or nil if there is none.
func (s stopper) findStatus() *status {
	results := s.Results()
	for i, v := range results {
		if v == nil {
			continue
		}
		sources := s.sources(i)
		isNil := func(src source) bool { return s.Info.Types[src.expr].IsNil() }
		notCode := func(src source) bool { return !s.isStatusCode(src.expr) }
		switch {
		case len(sources) == 0:
		case syntax.Is(v.Type(), syntax.Response) && !slices.ContainsFunc(sources, isNil):
			return &status{from: v, field: "StatusCode"}
		case !slices.ContainsFunc(sources, notCode):
			return &status{from: v}
		case syntax.Is(v.Type(), syntax.Error):
			if st := s.fromType(v, sources); st != nil {
				return st
			}
			if s.note(sources) {
				return &status{from: v}
			}
			if st := s.fromImport(v, sources); st != nil {
				return st
			}
		default:
			if st := s.fromStruct(v, sources); st != nil {
				return st
			}
		}
	}
	return nil
}

// fromStruct returns the way to the status through a result that has a field for it, or nil.
func (s stopper) fromStruct(v *types.Var, sources []source) *status {
	for _, src := range sources {
		if field := s.statusField(src); field != "" && types.Identical(v.Type(), s.Info.TypeOf(src.expr)) {
			return &status{from: v, field: field}
		}
	}
	if field := replyStatus(v.Type()); field != "" && !slices.ContainsFunc(sources, func(src source) bool { return !s.isImported(src.expr) }) {
		return &status{from: v, field: field}
	}
	return nil
}

// replyStatus returns the field or the call by which a client library's own type of response gives its status, or "".
func replyStatus(typ types.Type) string {
	switch member, index, _ := types.LookupFieldOrMethod(typ, true, nil, "StatusCode"); {
	case len(index) != 1: // an embedded response may be nil
		return ""
	case syntax.Is(member.Type(), "int"):
		return "StatusCode"
	case syntax.Is(member.Type(), "func() int"):
		return "StatusCode()"
	}
	return ""
}

// statusField returns the int field that a struct literal sets to the status,
// or that its function sets afterwards. It returns "" if there is none.
func (s stopper) statusField(src source) string {
	literal := syntax.Literal(src.expr)
	if literal == nil {
		return ""
	}
	fields, ok := s.Info.TypeOf(literal).Underlying().(*types.Struct)
	if !ok {
		return ""
	}
	values := map[*types.Var]ast.Expr{}
	for assign := range syntax.Nodes[*ast.AssignStmt](src.fn.Body) {
		values[syntax.Variable(s.Info, assign.Lhs[0])] = assign.Rhs[0]
	}
	for i, value := range literal.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			values[syntax.Variable(s.Info, pair.Key)] = pair.Value
		} else {
			values[fields.Field(i)] = value
		}
	}
	for field := range fields.Fields() {
		value := values[field]
		if defined := values[syntax.Variable(s.Info, value)]; value != nil && s.isStatusCode(defined) {
			value = defined
		}
		if value != nil && syntax.Is(field.Type(), "int") && (s.isStatusCode(value) || s.isGivenStatus(src.fn, value)) {
			return field.Name()
		}
	}
	return ""
}

// isGivenStatus reports whether an expression is a parameter for which a call passes a status.
func (s stopper) isGivenStatus(fn syntax.Func, e ast.Expr) bool {
	decl, ok := fn.Node.(*ast.FuncDecl)
	i := slices.Index(slices.Collect(fn.Signature.Params().Variables()), syntax.Variable(s.Info, e))
	return ok && i >= 0 && slices.ContainsFunc(s.Uses(s.Info.Defs[decl.Name]), func(use *ast.Ident) bool {
		call := s.Files.CallOf(use)
		return call != nil && i < len(call.Args) && s.isStatusCode(call.Args[i])
	})
}

// isStatusCode reports whether an expression is the status of a response, or a local variable that is declared as that.
func (s stopper) isStatusCode(e ast.Expr) bool {
	if id, ok := e.(*ast.Ident); ok && s.Info.Uses[id] != nil {
		if path := s.Files.Path(s.Info.Uses[id].Pos()); len(path) > 1 {
			if definition, ok := path[1].(*ast.AssignStmt); ok && len(definition.Lhs) == 1 {
				e = definition.Rhs[0]
			}
		}
	}
	selector, ok := e.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == "StatusCode" && syntax.Is(s.Info.TypeOf(selector.X), syntax.Response)
}
