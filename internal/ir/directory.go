package ir

import (
	"iter"
	"slices"
	"strings"
)

// A Directory answers who calls and who writes what, within one unit.
type Directory struct {
	*Unit
	ByName map[string]*Func
	Method map[string]Method
	Users  map[string][]*Func // that call, capture or name a function; by ".Method" for interface calls
	Makers map[string][]*Func // that make a new value of a named struct type
	Places map[string]*Place  // by field or package variable
}

// A Place records how a field or a package variable is written.
type Place struct {
	Kind     Kind
	Writers  []*Func
	Inner    []string // fields of the value that it holds, written through it
	Consts   []Const  // that are written to it
	Varied   bool     // written with something other than those
	Mutated  bool     // written other than in a composite literal or an initializer
	Computed bool     // given something other than a constant or a parameter
	Escapes  bool     // its address is handed on
}

// NewDirectory indexes a unit, with or without the functions of its tests.
func NewDirectory(u *Unit, tests bool) *Directory {
	x := &Directory{Unit: u, ByName: map[string]*Func{}, Users: map[string][]*Func{}, Makers: map[string][]*Func{}, Places: map[string]*Place{}}
	x.Method = make(map[string]Method, len(u.Methods))
	for _, m := range u.Methods {
		x.Method[m.Name] = m
	}
	for _, f := range u.Funcs {
		if tests || !f.Test {
			x.ByName[f.Name] = f
			x.add(f)
		}
	}
	return x
}

// Instrs yields every instruction of the function.
func (f *Func) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for b := range f.Blocks {
			for i := range f.Blocks[b].Instrs {
				if !yield(&f.Blocks[b].Instrs[i]) {
					return
				}
			}
		}
	}
}

// LoopInstrs yields the instructions in the function's loops, each once for every loop that holds it.
func (f *Func) LoopInstrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for head := range f.Blocks {
			for _, b := range f.Blocks[head].Loop {
				for i := range f.Blocks[b].Instrs {
					if !yield(&f.Blocks[b].Instrs[i]) {
						return
					}
				}
			}
		}
	}
}

// Names returns those of the functions that this one calls or makes a value of.
func (f *Func) Names() (names []string) {
	for _, c := range f.Consts {
		if c.Func != "" {
			names = append(names, c.Func)
		}
	}
	for in := range f.Instrs() {
		if in.Op == Call || in.Op == Closure {
			names = append(names, in.Name)
		}
	}
	return names
}

// Encloses reports whether a name is that of a function literal within the function.
func (f *Func) Encloses(name string) bool {
	return len(name) > len(f.Name) && name[len(f.Name)] == '$' && strings.HasPrefix(name, f.Name)
}

// Defs returns the instruction that sets each register; nil for parameters and captures.
func (f *Func) Defs() []*Instr {
	defs := make([]*Instr, f.Regs)
	for in := range f.Instrs() {
		defs[in.Dst] = in
	}
	return defs
}

// IsInit reports whether the function initializes its package's variables.
func (f *Func) IsInit() bool {
	_, name := Split(f.Name)
	return name == "init"
}

// IsLiteral reports whether the function is a function literal or the body of a range over a function.
func (f *Func) IsLiteral() bool { return strings.Contains(f.Name, "$") }

func note(table map[string][]*Func, name string, f *Func) { table[name] = appendOnce(table[name], f) }

func appendOnce(funcs []*Func, f *Func) []*Func {
	if len(funcs) > 0 && funcs[len(funcs)-1] == f {
		return funcs
	}
	return append(funcs, f)
}

func (x *Directory) add(f *Func) {
	for _, c := range f.Consts {
		if c.Func != "" {
			note(x.Users, c.Func, f)
		}
	}
	w := writer{x, f, f.Defs()}
	for in := range f.Instrs() {
		switch in.Op {
		case Call, Closure:
			note(x.Users, in.Name, f)
		case Invoke:
			note(x.Users, "."+in.Name, f)
		case Alloc:
			if in.Type.Kind == Struct && in.Type.Name != "" {
				note(x.Makers, in.Type.Name, f)
			}
		case FieldAddr:
			x.place(in.Name).Kind = in.Type.Kind
		case Store:
			w.store(in)
		}
		if in.IsCall() && !strings.HasPrefix(in.Name, "net/http.Client.") || in.Op == Box {
			for _, arg := range in.Args {
				if name := w.placeAt(arg); name != "" {
					x.place(name).Escapes = true
				}
			}
		}
	}
}

func (x *Directory) place(name string) *Place {
	if x.Places[name] == nil {
		x.Places[name] = new(Place)
	}
	return x.Places[name]
}

// A writer reads the stores of one function into a directory.
type writer struct {
	dir  *Directory
	fn   *Func
	defs []*Instr
}

func (w writer) def(op Operand) *Instr {
	if op < 0 || w.defs[op] == nil {
		return &Instr{}
	}
	return w.defs[op]
}

// placeAt names the field or variable of which addr is the address.
func (w writer) placeAt(addr Operand) string {
	if addr < 0 {
		return w.fn.Consts[^addr].Global
	}
	if def := w.def(addr); def.Op == FieldAddr {
		return def.Name
	}
	return ""
}

func (w writer) store(in *Instr) {
	name := w.placeAt(in.Args[0])
	if name == "" {
		return
	}
	place := w.dir.place(name)
	place.Kind, place.Writers = in.Type.Kind, appendOnce(place.Writers, w.fn)
	place.Computed = place.Computed || w.def(in.Args[1]).Op != Unknown
	if v := in.Args[1]; v < 0 {
		place.Consts = append(place.Consts, w.fn.Consts[^v])
	} else {
		place.Varied = true
	}

	addr := w.def(in.Args[0])
	if addr.Op != FieldAddr {
		place.Mutated = place.Mutated || !w.fn.IsInit()
		return
	}
	owner := addr.Args[0]
	place.Mutated = place.Mutated || w.def(owner).Op != Alloc
	byValue := w.placeAt(owner) != ""
	for slices.Contains([]Op{Load, Assert, Extract}, w.def(owner).Op) {
		owner = w.def(owner).Args[0]
	}
	if outer := w.placeAt(owner); outer != "" {
		outerPlace := w.dir.place(outer)
		if byValue {
			outerPlace.Kind = Struct
		}
		if !slices.Contains(outerPlace.Inner, name) {
			outerPlace.Inner = append(outerPlace.Inner, name)
		}
	}
}
