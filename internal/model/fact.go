package model

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/retrylint/retrylint/internal/ir"
)

// A summary is what the packages that import one need to know of it.
type summary struct {
	*ir.Unit
	Module     string
	Dependency bool     // of the user's modules
	Offline    []string // the packages that it imports and that cannot reach the network
	Open       []opening
	Blamed     []blame
	Dull       []sight // to which no caller can add anything
}

// An opening is a function whose sends or retries depend on its callers.
type opening struct {
	Func   string
	Height int // how many calls above them it is
}

// A sight is a cycle, as one function leads to it.
type sight struct {
	From string
	Line string
}

// A blame is a line on the way to a fault that has been reported, so that callers leave that fault alone.
type blame struct {
	Kind Kind
	Of   string // the cycle or the send
	At   string
}

func blameOf(kind Kind, of, at *Site) blame { return blame{kind, lineOf(of), lineOf(at)} }

func lineOf(s *Site) string { return s.Func.Name + ":" + strconv.Itoa(int(s.Source.Line)) }

func (s *summary) withoutTests() *summary {
	exported, unit := *s, *s.Unit
	unit.Funcs = slices.DeleteFunc(slices.Clone(unit.Funcs), func(f *ir.Func) bool { return f.Test })
	exported.Unit = &unit
	return &exported
}

// A fact hands a package's summary to its importers. Hosts pass on the facts
// of direct imports only, so it carries the summaries of those below it too.
type fact struct {
	Networked bool
	parcels   map[string]*parcel // by package path
}

// A parcel is a summary that is made, encoded or decoded only when that is called for.
type parcel struct {
	path    string
	open    func() *contents
	encoded func() ([]byte, error)
}

// contents is a summary, ready for looking things up.
type contents struct {
	*summary
	dir *ir.Directory
}

func newParcel(path string, build func() *summary) *parcel {
	get := sync.OnceValue(build)
	return &parcel{
		path: path,
		open: sync.OnceValue(func() *contents {
			s := get()
			return &contents{s, ir.NewDirectory(s.Unit, false)}
		}),
		encoded: sync.OnceValues(func() ([]byte, error) { return encode(get()) }),
	}
}

// wireFact is a fact as it is encoded.
type wireFact struct {
	Networked bool
	Paths     []string
	Summaries [][]byte
}

func encode[T *summary | wireFact](v T) ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(v)
	return buf.Bytes(), err
}

// AFact marks the type as a fact.
func (*fact) AFact() {}

func (f *fact) String() string {
	return "code of " + strings.Join(slices.Sorted(maps.Keys(f.parcels)), ", ")
}

// GobEncode implements gob.GobEncoder.
func (f *fact) GobEncode() ([]byte, error) {
	wire := wireFact{Networked: f.Networked, Paths: slices.Sorted(maps.Keys(f.parcels))}
	for _, path := range wire.Paths {
		data, err := f.parcels[path].encoded()
		if err != nil {
			return nil, fmt.Errorf("encoding the summary of %s: %w", path, err)
		}
		wire.Summaries = append(wire.Summaries, data)
	}
	return encode(wire)
}

// GobDecode implements gob.GobDecoder.
func (f *fact) GobDecode(data []byte) error {
	var wire wireFact
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&wire); err != nil {
		return err
	}
	f.Networked, f.parcels = wire.Networked, map[string]*parcel{}
	for i, path := range wire.Paths {
		p := newParcel(path, func() *summary {
			s := new(summary)
			if err := gob.NewDecoder(bytes.NewReader(wire.Summaries[i])).Decode(s); err != nil {
				return &summary{Unit: &ir.Unit{Path: path}} // as with a missing fact, its code is out of sight
			}
			return s
		})
		p.encoded = func() ([]byte, error) { return wire.Summaries[i], nil }
		f.parcels[path] = p
	}
	return nil
}
