package ir

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"
)

// Lower builds the SSA form of a package and returns its compact form.
// isKey reports whether a name is that of an idempotency key.
func Lower(fset *token.FileSet, pkg *types.Package, files []*ast.File, info *types.Info, isKey func(string) bool) *Unit {
	prog := ssa.NewProgram(fset, 0)
	for _, imported := range pkg.Imports() {
		prog.CreatePackage(imported, nil, nil, true)
	}
	built := prog.CreatePackage(pkg, files, info, false)
	built.Build()

	l := &lowerer{fset: fset, isKey: isKey, unit: &Unit{Path: pkg.Path()}, types: map[types.Type]Type{}, owners: owners(pkg.Scope())}
	l.unit.Generator = generatorOf(files)
	funcs := []*ssa.Function{built.Func("init")}
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if obj, ok := info.Defs[decl.Name].(*types.Func); ok {
					funcs = append(funcs, prog.FuncValue(obj))
				}
			}
		}
	}
	l.receivers = map[*types.Named]*ssa.Function{}
	for _, fn := range funcs {
		l.findReceivers(fn)
	}
	for _, fn := range funcs {
		l.function(fn)
	}
	for _, name := range pkg.Scope().Names() {
		if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && !obj.IsAlias() && !types.IsInterface(obj.Type()) {
			l.methods(obj.Type())
		} else if ok && !obj.IsAlias() {
			l.unit.Interfaces = append(l.unit.Interfaces, Declared{typeName(obj.Type()), methodNames(obj.Type())})
		}
	}
	for _, fn := range l.unit.Funcs {
		annotateErrorFields(fn)
	}
	annotateSockets(l.unit)
	return l.unit
}

type lowerer struct {
	fset   *token.FileSet
	unit   *Unit
	isKey  func(name string) bool
	types  map[types.Type]Type
	owners map[*types.Struct]*types.TypeName
	// receivers holds the one function that receives each type of request, or nil if several do.
	receivers map[*types.Named]*ssa.Function

	// Of the function being lowered.
	fn       *Func
	operands map[ssa.Value]Operand
	consts   map[Const]Operand
	defers   []deferral
}

func (l *lowerer) methods(t types.Type) {
	for sel := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m := Method{Name: typeName(t) + "." + sel.Obj().Name()}
		if path := sel.Index(); len(path) > 1 {
			m.Field = l.fieldName(t, path[0])
			m.Type = l.typeOf(t.Underlying().(*types.Struct).Field(path[0]).Type())
		} else {
			_, m.Pointer = types.Unalias(sel.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer)
		}
		l.unit.Methods = append(l.unit.Methods, m)
	}
}

func (l *lowerer) function(fn *ssa.Function) {
	if fn == nil || len(fn.Blocks) == 0 {
		return
	}
	l.fn = &Func{Name: funcName(fn), Captures: len(fn.FreeVars), Source: l.source(fn.Pos())}
	l.fn.Exported = fn.Parent() == nil && token.IsExported(fn.Name()) && fn.Pkg.Pkg.Name() != "main"
	l.fn.Test = l.inTest(fn)
	l.operands, l.consts, l.defers = map[ssa.Value]Operand{}, map[Const]Operand{}, nil
	for _, p := range fn.Params {
		l.operand(p)
		l.fn.Params, l.fn.Vars = append(l.fn.Params, l.typeOf(p.Type())), append(l.fn.Vars, p.Name())
	}
	l.fn.Results = l.results(fn.Signature)
	for _, v := range fn.FreeVars {
		l.operand(v)
		l.fn.Vars = append(l.fn.Vars, v.Name())
	}

	order := reversePostorder(fn)
	place := make([]int, len(fn.Blocks))
	for i, b := range order {
		place[b.Index] = i
	}
	l.fn.Blocks = make([]Block, len(order))
	for i, b := range order {
		block := &l.fn.Blocks[i]
		for _, pred := range b.Preds {
			block.Preds = append(block.Preds, place[pred.Index])
		}
		for _, succ := range b.Succs {
			block.Succs = append(block.Succs, place[succ.Index])
		}
		block.Instrs = make([]Instr, 0, len(b.Instrs))
		for _, instr := range b.Instrs {
			block.Instrs = l.appendInstr(block.Instrs, instr)
		}
	}
	l.recoverBlock(fn)
	stmts := sync.OnceValue(func() []ast.Stmt { return loopStatements(fn) })
	taken := map[token.Pos]bool{}
	for i := range slices.Backward(order) { // inner loops first
		if block := &l.fn.Blocks[i]; findLoop(l.fn.Blocks, i) {
			pos := loopPos(stmts(), taken, order[i].Comment, l.fn.Blocks, block.Loop)
			block.Source, taken[pos] = l.source(pos), true
		}
	}
	l.unit.Funcs = append(l.unit.Funcs, l.fn)
	for _, anon := range fn.AnonFuncs {
		l.function(anon)
	}
}

func (l *lowerer) inTest(fn *ssa.Function) bool {
	file := l.fset.File(fn.Pos())
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

func (l *lowerer) source(pos token.Pos) Source {
	if !pos.IsValid() {
		return Source{}
	}
	p := l.fset.Position(pos)
	return Source{File: filepath.Base(p.Filename), Line: int32(p.Line), pos: pos}
}

func (l *lowerer) typeOf(t types.Type) Type {
	typ, ok := l.types[t]
	if !ok {
		typ.Name = typeName(t)
		typ.Kind = kindOf(t, typ.Name)
		l.types[t] = typ
	}
	return typ
}

// results returns the types of a function's results. The methods of an error that return one only amend it.
func (l *lowerer) results(sig *types.Signature) (results []Type) {
	for result := range sig.Results().Variables() {
		results = append(results, l.typeOf(result.Type()))
	}
	if errorComesFirst(sig.Results()) {
		slices.Reverse(results)
		return results
	}
	if n := len(results) - 1; n >= 0 && (sig.Recv() == nil || !isError(sig.Recv().Type())) {
		results[n].Kind = l.resultKind(sig.Results().At(n).Type())
	}
	return results
}

// errorComesFirst reports whether a function returns an error and then a value. Such results are lowered in the usual order:
//
//	func (w *Writer) Write(batch []Event) (err error, sent int)
//
// An error that is followed by a flag is left alone, since there the flag tells how the call went.
func errorComesFirst(results *types.Tuple) bool {
	if results.Len() != 2 || !types.Identical(results.At(0).Type(), types.Universe.Lookup("error").Type()) {
		return false
	}
	second := results.At(1).Type()
	return !isError(second) && !types.Identical(second.Underlying(), types.Typ[types.Bool])
}

// resultKind returns the kind of a value that is returned last or compared. There, a program's own type of error does the work of "error".
func (l *lowerer) resultKind(t types.Type) Kind {
	if isError(t) {
		return Error
	}
	return l.typeOf(t).Kind
}

// dynamicType is typeOf for a type that must be told from all others.
func (l *lowerer) dynamicType(t types.Type) Type {
	typ := l.typeOf(t)
	if typ.Name == "" {
		typ.Name = types.TypeString(t, (*types.Package).Name)
	}
	return typ
}

func (l *lowerer) operand(v ssa.Value) Operand {
	switch v := v.(type) {
	case nil:
		return l.constant(Const{})
	case *ssa.Const:
		return l.constant(constOf(v.Value))
	case *ssa.Function:
		return l.constant(Const{Func: funcName(v)})
	case *ssa.Global:
		return l.constant(Const{Global: Qualify(v.Pkg.Pkg.Path(), v.Name())})
	}
	reg, ok := l.operands[v]
	if !ok {
		reg = l.register()
		l.operands[v] = reg
	}
	return reg
}

func (l *lowerer) register() Operand {
	l.fn.Regs++
	return Operand(l.fn.Regs - 1)
}

func (l *lowerer) constant(c Const) Operand {
	op, ok := l.consts[c]
	if !ok {
		op = ^Operand(len(l.fn.Consts))
		l.consts[c] = op
		l.fn.Consts = append(l.fn.Consts, c)
	}
	return op
}

// maxText is the longest string constant that is kept whole.
const maxText = 4096

func constOf(v constant.Value) Const {
	if v == nil {
		return Const{}
	}
	switch v.Kind() {
	case constant.Bool:
		if constant.BoolVal(v) {
			return Const{Num: 1}
		}
	case constant.String:
		s := constant.StringVal(v)
		return Const{Str: s[:min(len(s), maxText)], Cut: len(s) > maxText}
	case constant.Int, constant.Float:
		n, _ := constant.Float64Val(v)
		return Const{Num: n}
	}
	return Const{}
}

func reversePostorder(fn *ssa.Function) []*ssa.BasicBlock {
	var order []*ssa.BasicBlock
	seen := make([]bool, len(fn.Blocks))
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b.Index] = true
		for _, succ := range slices.Backward(b.Succs) {
			if !seen[succ.Index] {
				visit(succ)
			}
		}
		order = append(order, b)
	}
	visit(fn.Blocks[0])
	slices.Reverse(order)
	return order
}
