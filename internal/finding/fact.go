package finding

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/known/scope"
)

// A Fact hands a package's record to its importers.
//
// Hosts pass on the facts of direct imports only, so a fact also carries the records of some packages below its own:
// one of the user's passes on all that it has, and a dependency those that its own record refers to.
type Fact struct {
	path, name string
	packages   map[string]nature // this one and all below it, but for the standard library
	record     *lazy             // nil if there is none
	passed     func() []*Fact    // whose records it carries too
}

// A nature is what is known of every package, with no look at its record.
type nature struct {
	Networked bool // it can reach the network
	Own       bool // it is in one of the user's modules
}

func (f *Fact) networked() bool { return f.packages[f.path].Networked }

// newFact returns the fact of a package that has no record so far. The facts of its imports are by path, and nil for standard ones.
func newFact(path, name string, own bool, imports map[string]*Fact) *Fact {
	f := &Fact{path: path, name: name, packages: map[string]nature{}}
	networked := false
	var passed []*Fact
	for _, imported := range slices.Sorted(maps.Keys(imports)) {
		fact := imports[imported]
		if fact == nil {
			networked = networked || scope.IsNetworkPackage(imported)
			continue
		}
		networked = networked || fact.networked()
		maps.Copy(f.packages, fact.packages)
		passed = append(passed, fact)
	}
	f.packages[path] = nature{Networked: networked, Own: own}
	f.passed = func() []*Fact { return passed }
	return f
}

// OwnFact returns the fact that [Analyzer] would export for one of the user's packages, given
// those of its imports, and its record as [Fact.Code] has returned it. Standard imports have nil facts.
func OwnFact(path, name string, imports map[string]*Fact, code []byte) *Fact {
	f := newFact(path, name, true, imports)
	f.record = decodeLazily(func() ([]byte, error) { return code, nil })
	return f
}

// Code returns the record of the fact's own package alone, so that a cache stores each once. It is nil if there is none.
func (f *Fact) Code() ([]byte, error) {
	if f == nil || f.record == nil {
		return nil, nil
	}
	return f.record.encoded()
}

// find returns the record of a package if the fact carries it, and else nil.
func (f *Fact) find(path string) *lazy {
	if f.path == path {
		return f.record
	}
	// To learn what a dependency passes on means to parse it, so the search goes through the user's packages first.
	own, dependencies, seen := []*Fact{f}, []*Fact(nil), map[*Fact]bool{}
	for len(own)+len(dependencies) > 0 {
		var from *Fact
		if len(own) > 0 {
			from, own = own[0], own[1:]
		} else {
			from, dependencies = dependencies[0], dependencies[1:]
		}
		for _, next := range from.passed() {
			if next.path == path {
				return next.record
			}
			if _, leadsThere := next.packages[path]; !leadsThere || seen[next] {
				continue
			}
			seen[next] = true
			if next.packages[next.path].Own {
				own = append(own, next)
			} else {
				dependencies = append(dependencies, next)
			}
		}
	}
	return nil
}

// carried returns the records that the fact carries, its own included, by path.
func (f *Fact) carried() map[string]*lazy {
	records, seen := map[string]*lazy{}, map[*Fact]bool{}
	for queue := []*Fact{f}; len(queue) > 0; queue = queue[1:] {
		if queue[0].record != nil {
			records[queue[0].path] = queue[0].record
		}
		for _, next := range queue[0].passed() {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return records
}

// with returns a copy of the fact that carries another record for one of the user's packages.
func (f *Fact) with(path string, rec *lazy) *Fact {
	changed := *f
	changed.packages = maps.Clone(f.packages)
	changed.packages[path] = nature{Networked: true, Own: true}
	changed.passed = func() []*Fact { return append([]*Fact{leaf(path, rec)}, f.passed()...) }
	return &changed
}

// leaf returns a fact that only carries one record.
func leaf(path string, rec *lazy) *Fact {
	return &Fact{path: path, record: rec, passed: func() []*Fact { return nil }}
}

// AFact marks the type as a fact.
func (*Fact) AFact() {}

func (f *Fact) String() string { return "code of " + f.path }

// wireFact is a fact as it is encoded. It has no maps, since hosts want the same bytes each time.
type wireFact struct {
	Path, Name string
	Packages   []wirePackage // the fact's own and all below it
}

type wirePackage struct {
	Path   string
	Nature nature
	Record []byte
}

// GobEncode implements gob.GobEncoder.
func (f *Fact) GobEncode() ([]byte, error) {
	wire, records := wireFact{Path: f.path, Name: f.name}, f.carried()
	for _, path := range slices.Sorted(maps.Keys(f.packages)) {
		pkg := wirePackage{Path: path, Nature: f.packages[path]}
		if rec := records[path]; rec != nil {
			var err error
			if pkg.Record, err = rec.encoded(); err != nil {
				return nil, fmt.Errorf("encoding the record of %s: %w", path, err)
			}
		}
		wire.Packages = append(wire.Packages, pkg)
	}
	return encode(wire)
}

// GobDecode implements gob.GobDecoder.
func (f *Fact) GobDecode(data []byte) error {
	var wire wireFact
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&wire); err != nil {
		return err
	}
	var passed []*Fact
	*f = Fact{path: wire.Path, name: wire.Name, packages: map[string]nature{}, passed: func() []*Fact { return passed }}
	for _, pkg := range wire.Packages {
		f.packages[pkg.Path] = pkg.Nature
		if len(pkg.Record) == 0 {
			continue
		}
		rec := decodeLazily(func() ([]byte, error) { return pkg.Record, nil })
		if pkg.Path == f.path {
			f.record = rec
		} else {
			passed = append(passed, leaf(pkg.Path, rec))
		}
	}
	return nil
}
