package worstcase

import (
	"go/token"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// An origin is what the code shows of where a number comes from.
type origin struct {
	// names are those of the settings that it passes through, the nearest first: fields and package
	// variables in full, and parameters, flags and environment variables as they are spelled.
	names []string
	// value is its default, or its only value if it has no name.
	value    float64
	hasValue bool
	// running says that it is worked out from an earlier value of itself, and so is a counter and no setting.
	running bool
}

func constant(n float64) origin { return origin{value: n, hasValue: true} }

// maxDepth is how many instructions lie between a use of a setting and its default, at most.
const maxDepth = 24

// A tracer follows numbers back through the code in sight. Unlike a run, it does not
// lose a default where that meets a value out of sight, as in
//
//	n, err := strconv.Atoi(os.Getenv("RETRIES"))
//	if err != nil {
//		n = 3
//	}
type tracer struct {
	m      *engine.Machine
	places map[string]origin
	active map[*ir.Instr]bool
	depth  int
}

func newTracer(m *engine.Machine) *tracer {
	return &tracer{m: m, places: map[string]origin{}, active: map[*ir.Instr]bool{}}
}

// A scope is a function, with the call through which the trace has entered it, if it has.
type scope struct {
	*engine.Code
	call   *ir.Instr
	caller *scope
}

func (t *tracer) operand(s *scope, op ir.Operand) origin {
	switch {
	case op < 0 && s.Consts[^op].Global != "":
		return t.place(s.Consts[^op].Global)
	case op < 0 && s.Consts[^op].Str != "":
		return parse(s.Consts[^op].Str)
	case op < 0:
		return constant(s.Consts[^op].Num)
	case int(op) < len(s.Params):
		return t.parameter(s, int(op))
	case int(op) < len(s.Params)+s.Captures:
		return t.capture(s, int(op)-len(s.Params))
	}
	return t.instr(s, s.Def(op))
}

// parse reads a default that is written as text, as in getenv("RETRIES", "3").
func parse(text string) origin {
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return constant(n)
	}
	if d, err := time.ParseDuration(text); err == nil {
		return constant(float64(d))
	}
	return origin{}
}

// instr traces the result of an instruction. That of an address is the origin of what it points to.
func (t *tracer) instr(s *scope, in *ir.Instr) origin {
	if t.active[in] {
		return origin{running: true}
	}
	if t.depth >= maxDepth {
		return origin{}
	}
	t.active[in] = true
	t.depth++
	defer func() { delete(t.active, in); t.depth-- }()

	switch in.Op {
	case ir.Copy, ir.Convert, ir.Load:
		return t.operand(s, in.Args[0])
	case ir.Extract:
		if in.Size == 0 {
			return t.operand(s, in.Args[0])
		}
	case ir.Field, ir.FieldAddr:
		return t.place(in.Name)
	case ir.Alloc:
		return t.variable(s, in)
	case ir.Binary:
		return t.arithmetic(s, in)
	case ir.Phi:
		return t.phi(s, in)
	case ir.Call, ir.Invoke:
		return t.call(s, in)
	}
	return origin{}
}

// arithmetic traces a default through a change of unit, as in time.Duration(seconds) * time.Second. The result is no longer the setting.
func (t *tracer) arithmetic(s *scope, in *ir.Instr) origin {
	a, b := t.operand(s, in.Args[0]), t.operand(s, in.Args[1])
	if !a.hasValue || !b.hasValue {
		return origin{running: a.running || b.running}
	}
	v := engine.Arithmetic(in.Token, in.Type.Kind, engine.Number(a.value), engine.Number(b.value))
	return origin{value: v.Num, hasValue: v.Kind == engine.Constant, running: a.running || b.running}
}

// parameter traces an argument: that of the call by which the trace came, or else those of the callers in sight.
func (t *tracer) parameter(s *scope, i int) origin {
	if s.call != nil {
		return t.operand(s.caller, s.call.Args[i])
	}
	var all alternatives
	for _, user := range t.users(s.Name) {
		for in := range user.Instrs() {
			if in.Op == ir.Call && in.Name == s.Name && i < len(in.Args) && t.depth < maxDepth {
				t.depth++
				all.add(t.operand(&scope{Code: user}, in.Args[i]), always)
				t.depth--
			}
		}
	}
	return all.origin()
}

// entryParameter traces a parameter for a caller out of sight. Its default is the function's own fallback, if it has one.
func (t *tracer) entryParameter(fn *engine.Code, i int) origin {
	o := origin{names: []string{member + fn.Name + "." + fn.Vars[i]}}
	for _, block := range fn.Blocks {
		for _, phi := range block.Phis() {
			if len(block.Loop) > 0 || !slices.Contains(phi.Args, ir.Operand(i)) {
				continue
			}
			for edge, arg := range phi.Args {
				if arg != ir.Operand(i) && guardOf(fn, block.Preds[edge]) == ifUnset {
					fallback := t.operand(&scope{Code: t.m.Named(fn.Name)}, arg)
					o.value, o.hasValue = fallback.value, fallback.hasValue
				}
			}
		}
	}
	return o
}

// capture traces a variable of the enclosing function, as an option has: func(c *Client) { c.retries = n }.
func (t *tracer) capture(s *scope, i int) origin {
	for _, user := range t.users(s.Name) {
		for in := range user.Instrs() {
			if in.Op == ir.Closure && in.Name == s.Name && i < len(in.Args) {
				return t.operand(&scope{Code: user}, in.Args[i])
			}
		}
	}
	return origin{}
}

// directories returns the code that may use a name: that of its own package, and of the one being analysed.
func (t *tracer) directories(name string) []*ir.Directory {
	path, _ := ir.Split(name)
	home := t.m.Program.Home()
	if dir := t.m.Program.Package(path); dir != nil && dir != home {
		return []*ir.Directory{dir, home}
	}
	return []*ir.Directory{home}
}

func (t *tracer) users(function string) (users []*engine.Code) {
	for _, dir := range t.directories(function) {
		users = append(users, t.codes(dir.Users[function])...)
	}
	return users
}

func (t *tracer) codes(funcs []*ir.Func) (codes []*engine.Code) {
	for _, fn := range funcs {
		if code := t.m.Named(fn.Name); code != nil {
			codes = append(codes, code)
		}
	}
	return codes
}

// place traces a field or a package variable.
func (t *tracer) place(name string) origin {
	if o, ok := t.places[name]; ok {
		return o
	}
	t.places[name] = origin{names: []string{member + name}} // for a writer that reads it

	written := t.m.Written(name)
	writers := written.Writers
	if written.Escapes {
		writers = nil
		for _, dir := range t.directories(name) {
			writers = append(writers, dir.Funcs...)
		}
	}
	var all alternatives
	for _, fn := range t.codes(writers) {
		t.stores(&scope{Code: fn}, func(addr ir.Operand) bool { return placeAt(fn, addr) == name }, &all)
	}
	o := all.origin()
	o.names = append([]string{member + name}, slices.DeleteFunc(o.names, func(n string) bool { return n == member+name })...)
	t.places[name] = o
	return o
}

// placeAt names the field or the package variable of which an operand is the address, or returns "".
func placeAt(fn *engine.Code, addr ir.Operand) string {
	if addr < 0 {
		return fn.Consts[^addr].Global
	}
	if def := fn.Def(addr); def.Op == ir.FieldAddr {
		return def.Name
	}
	return ""
}

// variable traces a local variable that lives in memory.
func (t *tracer) variable(s *scope, alloc *ir.Instr) origin {
	var all alternatives
	t.stores(s, func(addr ir.Operand) bool { return addr == alloc.Dst }, &all)
	return all.origin()
}

// stores gathers what a function puts at some addresses, itself or by way of a flag.
func (t *tracer) stores(s *scope, wanted func(addr ir.Operand) bool, all *alternatives) {
	for b := range s.Blocks {
		for i := range s.Blocks[b].Instrs {
			switch in := &s.Blocks[b].Instrs[i]; {
			case in.Op == ir.Store && wanted(in.Args[0]):
				o := t.operand(s, in.Args[1])
				// c.left = c.left - 1
				def := s.Def(in.Args[1])
				o.running = def.Op == ir.Binary && s.Def(def.Args[0]).Op == ir.Load && wanted(s.Def(def.Args[0]).Args[0]) && def.Token != token.MUL
				all.add(o, guardOf(s.Code, b))
			case in.IsCall() && slices.ContainsFunc(in.Args, wanted):
				all.add(t.lookup(s, in), always) // flag.IntVar(&c.Retries, "retries", 3, "usage")
			}
		}
	}
}

// phi traces a variable that has a fallback or a ceiling: "if n <= 0 { n = 3 }".
func (t *tracer) phi(s *scope, in *ir.Instr) origin {
	for _, block := range s.Blocks {
		if !slices.ContainsFunc(block.Phis(), func(phi ir.Instr) bool { return phi.Dst == in.Dst }) {
			continue
		}
		if len(block.Loop) > 0 {
			return origin{running: true}
		}
		var all alternatives
		for i, arg := range in.Args {
			all.add(t.operand(s, arg), guardOf(s.Code, block.Preds[i]))
		}
		return all.origin()
	}
	return origin{}
}

// call traces the first result of a call.
func (t *tracer) call(s *scope, in *ir.Instr) origin {
	callee := t.m.Named(in.Name)
	if in.Op != ir.Call || callee == nil {
		return t.lookup(s, in)
	}
	inner := &scope{callee, in, s}
	var all alternatives
	for b, block := range callee.Blocks {
		if end := block.Instrs[len(block.Instrs)-1]; end.Op == ir.Return && len(end.Args) > 0 {
			all.add(t.operand(inner, end.Args[0]), guardOf(callee, b))
		}
	}
	return all.origin()
}

// lookup traces a call out of sight that may read a setting. Its first text names that, and the first number after the text is its default:
//
//	flag.Int("retries", 3, "usage")
//	viper.GetInt("retries")
//	strconv.Atoi(os.Getenv("RETRIES"))
//	config.MaxRetries() // a method of an interface
func (t *tracer) lookup(s *scope, in *ir.Instr) (o origin) {
	switch {
	case strings.HasPrefix(in.Name, "strconv."), in.Name == "time.ParseDuration", in.Name == "strings.TrimSpace":
		return t.operand(s, in.Args[0])
	case in.Name == "cmp.Or":
		return t.list(s, in.Args[0])
	case in.Op == ir.Invoke && len(in.Args) == 1:
		return origin{names: []string{member + in.Callee()}}
	}
	for i, arg := range in.Args {
		text := textOf(s, arg)
		switch {
		case o.names == nil && text != "" && !strings.ContainsAny(text, " %"):
			o.names = []string{text}
		case o.names != nil && !o.hasValue && in.Call.Args[i].Kind.Numeric():
			def := t.operand(s, arg)
			o.value, o.hasValue = def.value, def.hasValue
		}
	}
	if o.names != nil && !o.hasValue {
		o.value, o.hasValue = t.registered(s, o.names[0])
	}
	return o
}

// registered returns the default that some other call of the package gives a key, as viper.SetDefault("retries", 3) and cmd.Flags().Int("retries", 3, "usage") do.
func (t *tracer) registered(s *scope, key string) (value float64, ok bool) {
	isKey := func(k ir.Const) bool { return k.Str == key }
	for _, dir := range t.directories(s.Name) {
		for _, fn := range dir.Funcs {
			code := t.m.Named(fn.Name)
			if code == nil || !slices.ContainsFunc(fn.Consts, isKey) {
				continue
			}
			for in := range fn.Instrs() {
				at := slices.IndexFunc(in.Args, func(arg ir.Operand) bool { return arg < 0 && isKey(fn.Consts[^arg]) })
				if !in.IsCall() || at < 0 || at+1 == len(in.Args) {
					continue
				}
				arg, kind := in.Args[at+1], in.Call.Args[at+1].Kind
				if box := code.Def(arg); box.Op == ir.Box && strings.Contains(in.Name, "Default") {
					arg, kind = box.Args[0], box.Type.Kind
				}
				if arg < 0 && kind.Numeric() {
					return fn.Consts[^arg].Num, true
				}
			}
		}
	}
	return 0, false
}

// list traces the variadic arguments of cmp.Or, of which each is the fallback of the one before.
func (t *tracer) list(s *scope, slice ir.Operand) origin {
	var all alternatives
	when := always
	for in := range s.Instrs() {
		if in.Op != ir.Store || s.Def(slice).Op != ir.Slice {
			continue
		}
		if addr := s.Def(in.Args[0]); addr.Op == ir.IndexAddr && addr.Args[0] == s.Def(slice).Args[0] {
			all.add(t.operand(s, in.Args[1]), when)
			when = ifUnset
		}
	}
	return all.origin()
}

// textOf returns a constant string, also one that the trace has come by as an argument, or "".
func textOf(s *scope, op ir.Operand) string {
	switch {
	case op < 0:
		return s.Consts[^op].Str
	case int(op) < len(s.Params) && s.call != nil:
		return textOf(s.caller, s.call.Args[op])
	}
	return ""
}
