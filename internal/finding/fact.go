package finding

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
)

// A record is what the packages that import one need to know of it.
type record struct {
	*ir.Unit
	Module     string
	Dependency bool     // of the user's modules
	Offline    []string // the packages that it imports and that cannot reach the network
	Summaries  []*retry.Summary
	Mentions   []handler.Mention
	Answered   []answer
}

func (s *record) withoutTests() *record {
	exported, unit := *s, *s.Unit
	unit.Funcs = slices.DeleteFunc(slices.Clone(unit.Funcs), func(f *ir.Func) bool { return f.Test })
	exported.Unit = &unit
	return &exported
}

// A Fact hands a package's record to its importers. Hosts pass on the facts
// of direct imports only, so it carries the records of those below it too.
type Fact struct {
	Networked bool
	records   map[string]*lazy // by package path
}

// A lazy is a record that is made, encoded or decoded only when that is called for.
type lazy struct {
	path    string
	open    func() *contents
	encoded func() ([]byte, error)
}

// contents is a record, ready for looking things up.
type contents struct {
	*record
	dir       *ir.Directory
	summaries map[string]*retry.Summary
	answered  map[answer]string // the identity of each, by the rest of it
}

func open(rec *record, tests bool) *contents {
	c := &contents{rec, ir.NewDirectory(rec.Unit, tests), map[string]*retry.Summary{}, map[answer]string{}}
	for _, s := range rec.Summaries {
		c.summaries[s.Func] = s
	}
	for _, a := range rec.Answered {
		c.answered[answer{Rule: a.Rule, Of: a.Of, At: a.At}] = a.Identity
	}
	return c
}

func newLazy(path string, build func() *record) *lazy {
	get := sync.OnceValue(build)
	return &lazy{
		path:    path,
		open:    sync.OnceValue(func() *contents { return open(get(), false) }),
		encoded: sync.OnceValues(func() ([]byte, error) { return encode(get()) }),
	}
}

// wireFact is a fact as it is encoded.
type wireFact struct {
	Networked bool
	Paths     []string
	Records   [][]byte
}

func encode[T *record | wireFact](v T) ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(v)
	return buf.Bytes(), err
}

// AFact marks the type as a fact.
func (*Fact) AFact() {}

func (f *Fact) String() string {
	return "code of " + strings.Join(slices.Sorted(maps.Keys(f.records)), ", ")
}

// GobEncode implements gob.GobEncoder.
func (f *Fact) GobEncode() ([]byte, error) {
	wire := wireFact{Networked: f.Networked, Paths: slices.Sorted(maps.Keys(f.records))}
	for _, path := range wire.Paths {
		data, err := f.records[path].encoded()
		if err != nil {
			return nil, fmt.Errorf("encoding the record of %s: %w", path, err)
		}
		wire.Records = append(wire.Records, data)
	}
	return encode(wire)
}

// GobDecode implements gob.GobDecoder.
func (f *Fact) GobDecode(data []byte) error {
	var wire wireFact
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&wire); err != nil {
		return err
	}
	f.Networked, f.records = wire.Networked, map[string]*lazy{}
	for i, path := range wire.Paths {
		f.records[path] = decodeLazily(path, func() []byte { return wire.Records[i] })
	}
	return nil
}

func decodeLazily(path string, data func() []byte) *lazy {
	p := newLazy(path, func() *record {
		s := new(record)
		if err := gob.NewDecoder(bytes.NewReader(data())).Decode(s); err != nil {
			return &record{Unit: &ir.Unit{Path: path}} // as with a missing fact, its code is out of sight
		}
		return s
	})
	p.encoded = func() ([]byte, error) { return data(), nil }
	return p
}

// Code returns the record of the fact's own package alone, so that a cache stores each once. It is nil if there is none.
func (f *Fact) Code(path string) ([]byte, error) {
	if f == nil || f.records[path] == nil {
		return nil, nil
	}
	return f.records[path].encoded()
}

// NewFact returns the fact that [Analyzer] would export for a package, given those of its imports by path, which are nil
// for standard ones. If the package has a record, code returns it as [Fact.Code] does. It is called only once that is needed.
func NewFact(path string, imported map[string]*Fact, code func() []byte) *Fact {
	in := &imports{records: map[string]*lazy{}}
	for path, f := range imported {
		in.add(path, f)
	}
	if code == nil {
		return &Fact{Networked: in.networked}
	}
	return &Fact{in.networked, in.with(decodeLazily(path, code))}
}
