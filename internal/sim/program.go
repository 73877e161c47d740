package sim

import (
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// A Program is the code in sight of one package.
type Program interface {
	// Home is the package being analysed.
	Home() *ir.Directory
	// Package returns the code of a package, or nil if it is not in sight.
	Package(path string) *ir.Directory
	// Own reports whether a package is in sight and in one of the user's modules.
	Own(path string) bool
	// Standard reports whether a package is in the standard library.
	Standard(path string) bool
	// Networked reports whether a package can reach the network.
	Networked(path string) bool
	// Open reports whether what a function sends or retries depends on its caller.
	Open(fn *ir.Func) bool
	// Dull reports whether the cycle at a site is one of which nothing more is to be learnt, along those calls.
	Dull(head *Site) bool
}

// code is a function, prepared for running.
type code struct {
	*ir.Func
	id      uint64
	pkg     string
	consts  []*value
	spans   []ir.Span
	defs    []*ir.Instr
	traits  traits
	traced  bool
	looping bool // it has a cycle of its own, with an operation in it
	costly  bool // as a helper it ran out of steps, and gave nothing that is worth them
	sealed  bool // it is a dependency's, and a survey has found it to be one operation
}

// named returns the function in sight that has the given name, or nil.
func (m *Machine) named(name string) *code {
	c, ok := m.codes[name]
	if !ok {
		path, _ := ir.Split(name)
		if dir := m.prog.Package(path); dir != nil && dir.ByName[name] != nil {
			c = &code{Func: dir.ByName[name], id: hashText(9, name), pkg: path}
		}
		m.codes[name] = c
	}
	return c
}

func (c *code) prepare() {
	if c.spans != nil {
		return
	}
	c.spans, c.defs = c.Spans(), c.Defs()
	for _, k := range c.Consts {
		switch {
		case k.Func != "":
			c.consts = append(c.consts, functionNamed(k.Func))
		case k.Global != "":
			c.consts = append(c.consts, globalNamed(k.Global))
		default:
			c.consts = append(c.consts, constantOf(k.Num, k.Str))
		}
	}
}

// def returns the instruction that computes an operand, or an unknown one.
func (c *code) def(op ir.Operand) *ir.Instr {
	if op < 0 || c.defs[op] == nil {
		return &ir.Instr{}
	}
	return c.defs[op]
}

// method returns how a type in sight comes by a method. The verdict tells whether it has it.
func (m *Machine) method(typ, name string) (ir.Method, verdict) {
	path, _ := ir.Split(typ)
	dir := m.prog.Package(path)
	if dir == nil {
		return ir.Method{}, maybe
	}
	elem, isPointer := strings.CutPrefix(typ, "*")
	method, ok := dir.Method[elem+"."+name]
	return method, verdictOf(ok && (isPointer || !method.Pointer))
}

// implements tells whether the dynamic type of a value has all the given methods.
func (m *Machine) implements(v *value, methods []string) verdict {
	result := yes
	for _, name := range methods {
		_, has := m.method(v.typ, name)
		if known, ok := errorMethods[v.typ]; ok {
			has = verdictOf(strings.Contains(known, " "+name+" "))
		}
		if has == no {
			return no
		}
		if has == maybe && name != "Error" {
			result = maybe
		}
	}
	return result
}

// is tells whether a value in an interface has a type, or for an interface type, its methods.
func (m *Machine) is(v *value, t ir.Type, methods []string) verdict {
	switch {
	case v.isZero():
		return no
	case t.Kind.Boxed() && len(methods) == 0:
		return v.isSet()
	case v.typ == "":
		return maybe
	case t.Kind.Boxed():
		return m.implements(v, methods)
	case t.Kind == ir.Other && !strings.Contains(t.Name, "."):
		return maybe // a type parameter
	}
	return verdictOf(v.typ == t.Name)
}
