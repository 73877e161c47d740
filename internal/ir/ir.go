// Package ir is a compact form of go/ssa that can cross packages in a fact.
// It keeps control flow, calls and memory, and refers to everything by name.
package ir

import "go/token"

// A Unit is the code of one package.
type Unit struct {
	Path    string
	Funcs   []*Func
	Methods []Method

	Interfaces []Declared
	Generator  string // the program that has written its files, if they say so
}

// Declared is a named interface type.
type Declared struct {
	Name    string
	Methods []string
}

// A Method tells how a named type comes by one of its methods.
type Method struct {
	Name    string // "path.Type.Method"
	Pointer bool   // declared with a pointer receiver
	Field   string // the embedded field that it is promoted from, if any
	Type    Type   // of that field
}

// A Func is a function, a method or a function literal.
type Func struct {
	Name     string // "path.F", "path.T.M" or "path.F$1"
	Exported bool
	Test     bool
	Params   []Type   // the first registers, receiver included
	Captures int      // the registers that follow them
	Vars     []string // the names of both
	Results  []Type
	Regs     int
	Consts   []Const
	Blocks   []Block // in reverse postorder
	Recover  int     // the block that runs the deferred calls after a panic, if one of them recovers; else 0
	Source   Source
}

// Source is a place in the code. Pos is known only in the package that was lowered.
type Source struct {
	File string // base name
	Line int32
	pos  token.Pos
}

// Pos returns the position in the file set of the pass that lowered the code.
func (s Source) Pos() token.Pos { return s.pos }

// A Block is a basic block. Its last instruction transfers control.
type Block struct {
	Instrs []Instr
	Preds  []int
	Succs  []int
	Loop   []int  // the blocks of the loop that this block heads, in order
	Source Source // of that loop's statement or label
}

// An Operand is a register if it is not negative, and else the complement of an index into Func.Consts.
type Operand int32

// An Instr is one instruction. Its result goes to register Dst.
type Instr struct {
	Op      Op
	Mode    Mode
	Token   token.Token // of Binary and Unary
	Dst     Operand
	Args    []Operand
	Name    string // callee, method, builtin, field, or the variable of an Alloc or a MakeMap; for Lookup, the type of the map; for Box, a field of the operand that holds a key
	Type    Type   // of the result, unless the Op says otherwise
	Call    *Signature
	Methods []string // of the interface that Assert asks for, or that the operand of Box points to
	Tokens  []string // the JSON names that end in "token", of the fields in the struct that the operand of Box points to
	Size    int      // tuple index, or array length
	Source  Source

	Deferred *Instr // the call or the builtin that a Cleanup runs
}

// A Signature gives the types at a call.
type Signature struct {
	Args    []Type // parallel to Instr.Args
	Results []Type

	Variadic string // the type of the elements of a last argument that is variadic, if it has a name
	Key      string // a field that holds an idempotency key, in a struct that an argument points to
	KeyParam string // a parameter that is named as an idempotency key, and is a string
	KeyArg   int    // its index in Args

	Socket     bool   // the first argument is a socket, or an encoder or a buffer around one
	ErrorField string // the field of the result from which the caller reads an error
}

// Fallible reports whether the last result is an error.
func (s *Signature) Fallible() bool {
	return len(s.Results) > 0 && s.Results[len(s.Results)-1].Kind == Error
}

// An Op is a kind of instruction.
type Op uint8

// The instructions. Most mirror go/ssa's.
const (
	Unknown Op = iota
	Phi
	Copy // from one interface type to another, Name is that of the first
	Convert
	Binary // Type is the first operand's
	Unary
	Alloc // Type is the element's; it is named only where a new value of it starts out as zero
	Load
	Store     // Type is the stored value's
	FieldAddr // Type is the field's
	Field
	IndexAddr
	Index
	Slice
	MakeMap
	MakeChan
	Lookup
	MapUpdate
	Range
	Next
	Extract
	Box    // Type is the operand's
	Assert // Type is the asserted one
	Closure
	Call      // of the function Name
	CallValue // of Args[0]
	Invoke    // of the method Name on Args[0]
	Builtin
	Cleanup // runs Deferred, if Args[0] is set: the path has passed its defer statement. It is no call, and has no part in summaries
	Send
	Receive
	Select // Args are the channels received from, in the order of all cases; a send has a nil channel there, and its channel and value follow the cases
	Jump
	If
	Return
	Panic
)

// Mode holds an instruction's flags.
type Mode uint8

// The modes.
const (
	CommaOK     Mode = 1 << iota
	Go               // the call starts a goroutine
	Deferred         // the call runs only if its callee's register was set; a Copy stands for a defer statement, whose operands follow its own
	NonBlocking      // the select has a default
	Contained        // the call's second result is only ever deferred
	Bound            // the closure binds a receiver
	Direct           // the key that a Box names is a field of the struct itself, and not of one within it
	Handoff          // the instruction has a part in handing a request to another goroutine, as handoff.go describes
)

// IsCall reports whether the instruction calls a function.
func (in *Instr) IsCall() bool { return in.Op == Call || in.Op == CallValue || in.Op == Invoke }

// Callee returns the full name of the function, or of the interface's method, that is called.
func (in *Instr) Callee() string {
	if in.Op == Invoke {
		return in.Call.Args[0].Name + "." + in.Name
	}
	return in.Name
}

// Contained reports whether the call's second result, a cancel function, is only ever deferred.
func (in *Instr) Contained() bool { return in.Mode&Contained != 0 }

// A Const is a constant, a function or the address of a package variable.
// The zero Const is the zero value of every type.
type Const struct {
	Num    float64 // 1 for true
	Str    string
	Cut    bool // Str is only the start of a longer text
	Func   string
	Global string
}

// A Type is as much of a Go type as the analysis needs.
type Type struct {
	Kind Kind
	Name string // "path.T" or "*path.T"; the spelling of a boxed or asserted type that has no name
}

// A Kind is a class of types.
type Kind uint8

// The kinds.
const (
	Other Kind = iota
	Bool
	Int
	Float
	Duration
	String
	Bytes
	Struct // or array
	Pointer
	List // a slice
	Map
	Function
	Signal // a channel that carries no data worth having
	Chan
	Error
	Context
	Interface
)

// Numeric reports whether values of the kind are numbers.
func (k Kind) Numeric() bool { return k == Int || k == Float || k == Duration }

// Scalar reports whether values of the kind are booleans, numbers or strings.
func (k Kind) Scalar() bool { return k == Bool || k == String || k.Numeric() }

// Boxed reports whether the kind is one of interfaces.
func (k Kind) Boxed() bool { return k == Error || k == Context || k == Interface }
