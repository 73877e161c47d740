package ir

import (
	"slices"
	"strings"
)

// This file tells calls two things about their operands that their types do not show.

// annotateErrorFields sets [Signature.ErrorField] in each call whose result is asked for its error:
//
//	err := db.Create(&order).Error
func annotateErrorFields(fn *Func) {
	var defs []*Instr
	for in := range fn.Instrs() {
		if in.Op != FieldAddr || in.Type.Kind != Error || !Exported(in.Name) || in.Args[0] < 0 {
			continue
		}
		if defs == nil {
			defs = fn.Defs()
		}
		// The result may be kept in a variable, as in "for res.Error != nil { res = db.Create(&order) }".
		sources := []Operand{in.Args[0]}
		if def := defs[in.Args[0]]; def != nil && def.Op == Phi {
			sources = def.Args
		}
		for _, source := range sources {
			if source >= 0 && defs[source] != nil && defs[source].IsCall() {
				defs[source].Call.ErrorField = in.Name
			}
		}
	}
}

// socketTypes are those of the connections to another machine.
var socketTypes = []string{"net.Conn", "*net.TCPConn", "*net.UDPConn", "*crypto/tls.Conn"}

// annotateSockets sets [Signature.Socket] in each call whose first argument is a socket, or is made from one:
//
//	c.enc = json.NewEncoder(bufio.NewWriter(conn))
//	...
//	err := c.enc.Encode(message)
//
// It follows a socket through the variables, fields and parameters of one package, whatever the path or the caller.
func annotateSockets(unit *Unit) {
	s := &sockets{funcs: map[string]*Func{}, holders: map[holder]bool{}}
	for _, fn := range unit.Funcs {
		s.funcs[fn.Name] = fn
	}
	for known := -1; known < len(s.holders); {
		known = len(s.holders)
		for _, fn := range unit.Funcs {
			s.follow(fn)
		}
	}
}

type sockets struct {
	funcs   map[string]*Func
	holders map[holder]bool
}

// A holder is a register of a function, or else a field or a package variable. One
// that holds the address of a variable stands for the variable.
type holder struct {
	fn    *Func
	reg   Operand
	place string
}

// follow passes the sockets that are known so far through the instructions of one function.
func (s *sockets) follow(fn *Func) {
	fields := map[Operand]string{} // the registers that have the address of a field
	at := func(op Operand) holder {
		switch {
		case op < 0:
			return holder{place: fn.Consts[^op].Global}
		case fields[op] != "":
			return holder{place: fields[op]}
		}
		return holder{fn: fn, reg: op}
	}
	holds := func(op Operand) bool { return len(s.holders) > 0 && s.holders[at(op)] }

	for in := range fn.Instrs() {
		if in.Op == Box && slices.Contains(socketTypes, in.Type.Name) || in.Op == Copy && slices.Contains(socketTypes, in.Name) {
			s.holders[at(in.Dst)] = true
		}
		if len(s.holders) == 0 {
			continue // as in most packages
		}
		yields := false
		switch in.Op {
		case FieldAddr:
			fields[in.Dst] = in.Name
			// A bufio.ReadWriter writes through the Writer that it embeds.
			if strings.HasPrefix(in.Name, "bufio.") && holds(in.Args[0]) {
				delete(fields, in.Dst)
				yields = true
			}
		case Field:
			yields = s.holders[holder{place: in.Name}]
		case Copy, Box, Phi, Load, Extract:
			yields = slices.ContainsFunc(in.Args, holds)
		case Store:
			if holds(in.Args[1]) && at(in.Args[0]) != (holder{}) {
				s.holders[at(in.Args[0])] = true
			}
		case Closure:
			if literal := s.funcs[in.Name]; literal != nil && in.Mode&Bound == 0 {
				s.pass(literal, len(literal.Params), in.Args, holds)
			}
		case Call, Invoke:
			if callee := s.funcs[in.Callee()]; callee != nil {
				s.pass(callee, 0, in.Args, holds)
			} else if len(in.Args) > 0 && holds(in.Args[0]) {
				in.Call.Socket = true
			}
			yields = strings.HasPrefix(Last(in.Name), "New") && s.funcs[in.Name] == nil && slices.ContainsFunc(in.Args, holds)
		}
		if yields {
			s.holders[at(in.Dst)] = true
		}
	}
}

// pass hands the sockets among some operands to the registers of a function, from a first one on.
func (s *sockets) pass(to *Func, first int, operands []Operand, holds func(Operand) bool) {
	for i, op := range operands {
		if holds(op) {
			s.holders[holder{fn: to, reg: Operand(first + i)}] = true
		}
	}
}
