package finding

import (
	"strings"

	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
)

// A program is the code in sight of the package being analysed.
type program struct {
	home    *contents
	tests   bool
	records map[string]*lazy
	offline map[string]bool
	opened  map[string]*contents
}

func newProgram(rec *record, in *imports, tests bool) *program {
	p := &program{home: open(rec, tests), tests: tests, records: in.records, opened: map[string]*contents{}, offline: map[string]bool{}}
	p.admit(p.home)
	return p
}

func (p *program) admit(c *contents) {
	p.opened[c.Path] = c
	for _, path := range c.Offline {
		p.offline[path] = true
	}
}

func (p *program) contents(path string) *contents {
	if p.opened[path] == nil && p.records[path] != nil {
		p.admit(p.records[path].open())
	}
	return p.opened[path]
}

// Home implements [engine.Program].
func (p *program) Home() *ir.Directory { return p.home.dir }

// Package implements [engine.Program].
func (p *program) Package(path string) *ir.Directory {
	if c := p.contents(path); c != nil {
		return c.dir
	}
	return nil
}

// Own implements [engine.Program].
func (p *program) Own(path string) bool {
	c := p.contents(path)
	return c != nil && !c.Dependency
}

// Standard implements [engine.Program].
func (p *program) Standard(path string) bool {
	root, _, _ := strings.Cut(path, "/")
	module, _, _ := strings.Cut(p.home.Module, "/")
	return !strings.Contains(root, ".") && root != module && p.records[path] == nil && path != p.home.Path
}

// Networked implements [engine.Program].
func (p *program) Networked(path string) bool { return !p.offline[path] }

// Summary implements [retry.Program].
func (p *program) Summary(function string) *retry.Summary {
	path, _ := ir.Split(function)
	if c := p.contents(path); c != nil {
		return c.summaries[function]
	}
	return nil
}

// Mentions implements [handler.Program].
func (p *program) Mentions(path string) []handler.Mention {
	if c := p.contents(path); c != nil {
		return c.Mentions
	}
	return nil
}
