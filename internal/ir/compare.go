package ir

import "go/token"

// Compares reports whether the instruction applies ==, !=, <, <=, > or >=.
func (in *Instr) Compares() bool {
	return in.Op == Binary && in.Token.Precedence() == token.EQL.Precedence()
}
