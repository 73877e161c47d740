package model

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/sim"
)

// A program is the code in sight of the package being analysed.
type program struct {
	settings *settings.Settings
	home     *contents
	tests    bool
	parcels  map[string]*parcel
	machine  *sim.Machine

	opened  map[string]*contents
	offline map[string]bool
	heights map[string]int // of the open functions
	blamed  map[blame]bool
	dull    map[sight]bool
}

func newProgram(s *summary, in *imports, tests bool) *program {
	p := &program{
		settings: in.settings, home: &contents{s, ir.NewDirectory(s.Unit, tests)}, tests: tests, parcels: in.parcels,
		opened: map[string]*contents{}, offline: map[string]bool{}, heights: map[string]int{}, blamed: map[blame]bool{}, dull: map[sight]bool{},
	}
	p.admit(p.home)
	p.machine = sim.New(p, in.settings.Strict, in.settings.Helper)
	return p
}

func (p *program) admit(c *contents) {
	p.opened[c.Path] = c
	for _, path := range c.Offline {
		p.offline[path] = true
	}
	for _, o := range c.Open {
		p.heights[o.Func] = o.Height
	}
	for _, b := range c.Blamed {
		p.blamed[b] = true
	}
	for _, s := range c.Dull {
		p.dull[s] = true
	}
}

func (p *program) contents(path string) *contents {
	if p.opened[path] == nil && p.parcels[path] != nil {
		p.admit(p.parcels[path].open())
	}
	return p.opened[path]
}

// Home implements sim.Program.
func (p *program) Home() *ir.Directory { return p.home.dir }

// Package implements sim.Program.
func (p *program) Package(path string) *ir.Directory {
	if c := p.contents(path); c != nil {
		return c.dir
	}
	return nil
}

// Own implements sim.Program.
func (p *program) Own(path string) bool {
	c := p.contents(path)
	return c != nil && !c.Dependency
}

// Standard implements sim.Program.
func (p *program) Standard(path string) bool {
	root, _, _ := strings.Cut(path, "/")
	module, _, _ := strings.Cut(p.home.Module, "/")
	return !strings.Contains(root, ".") && root != module && p.parcels[path] == nil && path != p.home.Path
}

// Networked implements sim.Program.
func (p *program) Networked(path string) bool { return !p.offline[path] }

// Open implements sim.Program.
func (p *program) Open(fn *ir.Func) bool {
	_, open := p.height(fn.Name)
	return open
}

// Dull implements sim.Program.
func (p *program) Dull(head *Site) bool {
	line := lineOf(head)
	for s := range head.Stack() {
		if p.dull[sight{s.Func.Name, line}] {
			return true
		}
	}
	return false
}

// height returns how many calls an open function is above its sends and retries.
func (p *program) height(name string) (height int, open bool) {
	path, _ := ir.Split(name)
	if c := p.contents(path); c != nil && c.Dependency {
		fn := c.dir.ByName[name]
		return 0, fn != nil && p.machine.Helps(fn)
	}
	height, open = p.heights[name]
	return height, open
}

// local reports whether a site is in the package being analysed.
func (p *program) local(s *Site) bool { return s != nil && s.Package() == p.home.Path }

// ours reports whether a site is in one of the user's own modules.
func (p *program) ours(s *Site) bool { return s != nil && p.Own(s.Package()) }

// lastLocal returns the innermost of a site and its callers that is in the package being analysed.
func (p *program) lastLocal(s *Site) *Site {
	for s != nil && (!p.local(s) || !s.Source.Pos().IsValid()) {
		s = s.Caller
	}
	return s
}

// reported reports whether another package has answered for a fault of a view, on the way to its operation.
func (p *program) reported(v *view, f *Fault) bool {
	return slices.ContainsFunc(append(f.Op.Site.Path(), v.site), func(s *Site) bool {
		return !p.local(s) && p.blamed[blameOf(f.Kind, v.site, s)]
	})
}
