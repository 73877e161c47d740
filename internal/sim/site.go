package sim

import (
	"fmt"
	"iter"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A Site is an instruction, together with the calls that led to it.
type Site struct {
	Caller *Site // nil in the function where the run began
	Func   *ir.Func
	Instr  *ir.Instr // nil for the head of a loop or of a function
	Source ir.Source
	id     uint64
}

// Package returns the path of the package that holds the site.
func (s *Site) Package() string {
	path, _ := ir.Split(s.Func.Name)
	return path
}

// Stack yields the site and then its callers.
func (s *Site) Stack() iter.Seq[*Site] {
	return func(yield func(*Site) bool) {
		for s := s; s != nil && yield(s); {
			s = s.Caller
		}
	}
}

// Path returns the calls that lead to the site, outermost first, and then the site.
func (s *Site) Path() []*Site {
	path := slices.Collect(s.Stack())
	slices.Reverse(path)
	return path
}

// Same reports whether two sites are one instruction, reached through the same calls.
func (s *Site) Same(t *Site) bool { return s.ID() == t.ID() }

// ID is the same for sites that are the same, and 0 for nil.
func (s *Site) ID() uint64 {
	if s == nil {
		return 0
	}
	return s.id
}

// String names the place for a reader: "api.go:12".
func (s *Site) String() string { return fmt.Sprintf("%s:%d", s.Source.File, s.Source.Line) }

// Loops returns how many loops of its own function hold the site's instruction.
func (s *Site) Loops() (loops int) {
	holds := func(block int) bool {
		instrs := s.Func.Blocks[block].Instrs
		for i := range instrs {
			if &instrs[i] == s.Instr {
				return true
			}
		}
		return false
	}
	for _, head := range s.Func.Blocks {
		if slices.ContainsFunc(head.Loop, holds) {
			loops++
		}
	}
	return loops
}
