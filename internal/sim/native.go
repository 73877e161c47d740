package sim

import (
	"regexp"
	"strings"
	"sync"

	"github.com/retrylint/retrylint/internal/ir"
)

// A native is a function that the machine knows without reading its code.
type native struct {
	run    func(*call) []*state
	traits traits
}

// A table maps names, separated by spaces, to the native that they share.
type table map[string]native

// plain makes a native of a function that does not fork the path.
func plain(f func(*call) *value) native {
	return native{run: func(c *call) []*state { return c.returns(f(c)) }}
}

func (n native) with(t traits) native {
	n.traits |= t
	return n
}

var allNatives = sync.OnceValue(func() map[string]native {
	all := map[string]native{}
	for _, t := range []table{httpTable(), requestTable(), contextTable(), timeTable(), errorTable(), textTable(), patternTable(), helperTable()} {
		for names, n := range t {
			for name := range strings.FieldsSeq(names) {
				all[name] = n
			}
		}
	}
	return all
})

// native looks a function up.
func (m *Machine) native(name string) (native, bool) {
	n, ok := m.natives[name]
	if !ok {
		n = m.findNative(name)
		m.natives[name] = n
	}
	return n, n.run != nil
}

// findNative takes a package named errors to mirror the standard one.
func (m *Machine) findNative(name string) native {
	if n, ok := m.builtIn[name]; ok {
		return n
	}
	path, rest := ir.Split(name)
	if (strings.HasSuffix(path, "/errors") || strings.HasSuffix(path, "/xerrors")) && m.prog.Package(path) == nil {
		return m.builtIn["errors."+rest]
	}
	return libraryNative(name)
}

// randomSources matches the functions of the standard library whose results are random.
var randomSources = regexp.MustCompile(`^(math/rand(/v2)?\.(Rand\.)?(Int|Uint|Float|N$|Exp|Norm|Perm|Read)|crypto/rand\.)`)

func drawsRandom(name string) bool {
	return strings.Contains(name, "rand") && randomSources.MatchString(name)
}

func (c *call) randomValue() *value {
	return &value{id: c.site.id, taint: random | volatile, drawn: &draw{c.epoch, c.site}, nonzero: true}
}

func (c *call) drawRandom() []*state {
	v := c.randomValue()
	if ir.Last(c.name) == "Read" {
		c.store(c.st, c.args[len(c.args)-1], v)
	}
	results := c.unknownResults(v)
	if fallible(c.sig) {
		results[len(results)-1] = zero
	}
	if c.name == "crypto/rand.Int" {
		results[0] = results[0].atMost(c.args[1].most())
	} else if len(results) > 0 && c.sig.Results[0].Kind.Numeric() || ir.Last(c.name) == "N" {
		results[0].nonzero = false
		switch name := ir.Last(c.name); {
		case strings.HasPrefix(name, "Float"):
			results[0] = results[0].atMost(1)
		case strings.HasSuffix(name, "n") || strings.HasSuffix(name, "N"):
			results[0] = results[0].atMost(c.args[len(c.args)-1].most())
		}
	}
	return c.returns(results...)
}

// helperTable holds the generic helpers through which retry code passes its values.
func helperTable() table {
	same := plain(func(c *call) *value { return c.args[0] })
	return table{
		"io.NopCloser io/ioutil.NopCloser io.TeeReader io.LimitReader bufio.NewReader bufio.NewWriter slices.Clone maps.Clone bytes.Clone " +
			"encoding/json.NewEncoder encoding/xml.NewEncoder mime/multipart.NewWriter compress/gzip.NewWriter": same,
		"bytes.NewReader bytes.NewBuffer bytes.NewBufferString strings.NewReader": plain(func(c *call) *value {
			return c.alloc(c.st, c.site, "", c.encoded(c.args[0]))
		}),
		"crypto/sha256.New crypto/sha512.New crypto/sha1.New crypto/md5.New crypto/hmac.New hash/fnv.New32a hash/fnv.New64a": plain(func(c *call) *value {
			return c.alloc(c.st, c.site, "", c.digest(c.st, c.name, c.args...))
		}),
		"os.Open os.OpenFile": plain(func(c *call) *value {
			file := c.alloc(c.st, c.site, "", c.digest(c.st, "file", c.args[0]).tainted(hidden))
			return tupleOf(file, c.mayFail())
		}),
		"sync.Once.Do": {run: func(c *call) []*state {
			once := hashText(c.args[0].id, "once")
			if c.st.facts.get(once) != nil {
				return c.returns()
			}
			c.st.facts = c.st.facts.put(once, truth)
			return c.as("once", new(ir.Signature)).apply(c.args[1], nil)
		}},
		"maps.Copy": plain(func(c *call) *value {
			from := c.content(c.st, c.args[1])
			for _, f := range from.fields {
				c.set(c.st, c.args[0], f.name, f.value)
			}
			if !closed(from) {
				c.obscure(c.st, c.args[0], hidden)
			}
			return zero
		}),
		"slices.Contains": plain(contains),
		"cmp.Or": plain(func(c *call) (result *value) {
			elems, ok := c.elements(c.st, c.args[0])
			if !ok {
				return derive("or", c.args[0])
			}
			for _, elem := range elems {
				result = join(result, narrow(elem, zero, ir.Other, false))
				if elem.isSet() == yes {
					return result
				}
			}
			return join(result, zero)
		}),
	}
}

// encoded is the digest of a value, or the value itself if it is plain text.
func (c *call) encoded(v *value) *value {
	if v.kind == constant || v.kind == unknown {
		return v
	}
	return c.digest(c.st, "bytes", v)
}

// mayFail is the error of a local call: unknown in a survey, and else nil.
func (c *call) mayFail() *value {
	if c.run.survey != nil {
		return c.fresh(c.site, hidden)
	}
	return zero
}

func contains(c *call) *value {
	elems, known := c.elements(c.st, c.args[0])
	for _, elem := range elems {
		c.run.trial.pivot(c.args[1], elem)
		switch equal(elem, c.args[1]) {
		case yes:
			if t := c.run.trial; t != nil && c.args[1].has(status) {
				t.Listed = true
			}
			return truth
		case maybe:
			known = false
		}
	}
	if known {
		return zero
	}
	return c.digest(c.st, "contains", c.args...)
}
