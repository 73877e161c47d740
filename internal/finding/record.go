package finding

import (
	"bytes"
	"encoding/gob"
	"slices"
	"sync"

	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/scope"
	"github.com/retrylint/retrylint/internal/retry"
)

// A record is what the packages that import one need to know of it.
type record struct {
	*ir.Unit // nil if none of its code is read

	// Of a dependency.
	Outline scope.Outline

	// Of one of the user's packages.
	Summaries []*retry.Summary
	Mentions  []handler.Mention
	Answered  []answer
}

func (r *record) withoutTests() *record {
	exported, unit := *r, *r.Unit
	unit.Funcs = slices.DeleteFunc(slices.Clone(unit.Funcs), func(f *ir.Func) bool { return f.Test })
	exported.Unit = &unit
	return &exported
}

// contents is a record, indexed for looking things up.
type contents struct {
	*record
	dir       *ir.Directory // nil if none of its code is read
	summaries map[string]*retry.Summary
	answered  map[answer]string // the identity of each, by the rest of it
}

func open(rec *record, tests bool) *contents {
	c := &contents{record: rec, summaries: map[string]*retry.Summary{}, answered: map[answer]string{}}
	if rec.Unit != nil {
		c.dir = ir.NewDirectory(rec.Unit, tests)
		noteUnreadWrites(c.dir, rec.Outline.Written)
	}
	for _, s := range rec.Summaries {
		c.summaries[s.Func] = s
	}
	for _, a := range rec.Answered {
		c.answered[answer{Rule: a.Rule, Of: a.Of, At: a.At}] = a.Identity
	}
	return c
}

// noteUnreadWrites tells a directory of the fields and variables that are written by functions which it does
// not hold. The sorted names are bare, so they stand for a variable and for a field of any type alike.
func noteUnreadWrites(dir *ir.Directory, names []string) {
	for _, name := range names {
		if variable := ir.Qualify(dir.Path, name); dir.Places[variable] == nil {
			dir.Places[variable] = new(ir.Place)
		}
	}
	for name, place := range dir.Places {
		if _, written := slices.BinarySearch(names, ir.Last(name)); written {
			place.Escapes = true
		}
	}
}

// A lazy is a record that is made, encoded or decoded only when that is called for.
type lazy struct {
	get     func() *record
	open    func() *contents
	encoded func() ([]byte, error) // empty if the record has nothing to tell
}

func newLazy(build func() *record) *lazy {
	get := sync.OnceValue(build)
	return &lazy{
		get:     get,
		open:    sync.OnceValue(func() *contents { return open(get(), false) }),
		encoded: sync.OnceValues(func() ([]byte, error) { return encode(get()) }),
	}
}

func decodeLazily(encoded func() ([]byte, error)) *lazy {
	encoded = sync.OnceValues(encoded)
	l := newLazy(func() *record {
		rec := new(record)
		data, err := encoded()
		if err != nil || len(data) == 0 || gob.NewDecoder(bytes.NewReader(data)).Decode(rec) != nil {
			return new(record) // its code is out of sight
		}
		return rec
	})
	l.encoded = encoded
	return l
}

func encode[T *record | wireFact](v T) ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(v)
	return buf.Bytes(), err
}
