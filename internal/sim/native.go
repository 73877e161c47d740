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
	for _, t := range []table{httpTable(), requestTable(), contextTable(), clockTable(), timerTable(), errorTable(), textTable(), patternTable(), helperTable()} {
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
	if path == m.helper {
		name = ir.Qualify("retrykit", rest)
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
