package sim

import (
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A manner is how a function of the standard library behaves, as far as its name promises.
type manner uint8

const (
	pure        manner = 1 << iota // it gives the same result for the same arguments
	takesNext                      // it gives the next of something
	writesFirst                    // it writes to its first argument
	fillsRest                      // it fills in what its arguments point to
	shares                         // it changes what its first argument points to, for other goroutines too
	blocks                         // it waits for another goroutine, a process or a person
)

var manners = map[manner]*regexp.Regexp{
	pure:        regexp.MustCompile(`^(strings|strconv|bytes|math|fmt\.[SAE]|errors|path|net/url|net/http|unicode|encoding|slices|maps|sort|regexp|time|crypto|hash|cmp|mime)`),
	takesNext:   regexp.MustCompile(`^(bufio|container|database|io|net|os|sync).*\.(Next|Text|Bytes|Read(String|Line|Bytes|Rune)?|Scan|Accept|Add\w*|Front|Pop)$|^fmt\.F?[sS]can`),
	writesFirst: regexp.MustCompile(`\.(Write\w*|Fprint\w*|Copy\w*|Encode|ReadFrom|PutUint\d+|Create(Form\w+|Part))$`),
	fillsRest:   regexp.MustCompile(`\.(Unmarshal\w*|Decode|\w*[sS]can\w*|Read(Full|AtLeast)?|\w*Var)$`),
	blocks:      regexp.MustCompile(`^(sync|os/exec)\..*\.(Wait|Run|\w*Output)$|^bufio\.\w+\.(Read|Scan)|^fmt\.F?[sS]can`),
	shares:      regexp.MustCompile(`^sync/atomic\.(Add|Store|Swap|Compare)`),
}

// randomReader is crypto/rand.Reader.
var randomReader = newUnknown(hashText(0, "crypto/rand.Reader"), 0).notZero()

func (m *Machine) mannerOf(name string) manner {
	all, ok := m.manners[name]
	if !ok {
		for one, names := range manners {
			if names.MatchString(name) {
				all |= one
			}
		}
		m.manners[name] = all
	}
	return all
}

// standardCall stands in for a function of the standard library that has no native.
func (c *call) standardCall() []*state {
	result, manner := c.digest(c.st, c.name, c.args...), c.mannerOf(c.name)
	reads := result.has(stream) && fallible(c.sig) && ir.Last(c.name) != "Close"
	if result.taint &^= status | uncapped; reads {
		result.taint &^= stream
	}
	if (manner&pure == 0 || manner&takesNext != 0) && !result.has(reply) {
		result.taint |= volatile
		if manner&takesNext != 0 {
			result.id = hash(result.id, uint64(c.epoch))
		}
	}

	if slices.ContainsFunc(c.args, func(arg *value) bool { return arg.id == randomReader.id }) {
		result.inherit(c.randomValue())
	}
	result.nonzero = result.drawn != nil && len(c.sig.Results) > 0 && c.sig.Results[0].Kind == ir.String && !fallible(c.sig)
	c.st.dozed = c.st.dozed || manner&blocks != 0

	switch {
	case len(c.args) == 0:
	case manner&shares != 0:
		c.obscure(c.st, c.args[0], volatile)
	case manner&writesFirst != 0 && c.args[0].kind == pointer:
		c.store(c.st, c.args[0], result.copy())
	case manner&fillsRest != 0:
		for _, arg := range c.args {
			c.fill(arg, result)
		}
	}
	for _, arg := range c.args {
		c.refill(arg)
		c.escape(arg)
	}

	if t := c.run.trial; reads && t != nil {
		if t.body = true; t.outcome == Truncated {
			results := c.unknownResults(result)
			results[len(results)-1] = transportError(Truncated)
			return c.returns(results...)
		}
	}
	return c.guess(result)
}

// fill notes that a decoder has written through a pointer, or through each in a list of them.
func (c *call) fill(target, source *value) {
	if target.kind != pointer {
		return
	}
	if elems, _ := c.elements(c.st, target); len(elems) > 0 && elems[0].kind == pointer {
		for _, elem := range elems {
			c.fill(elem, source)
		}
		return
	}
	if source.has(random) || source.has(volatile) && !source.has(reply) {
		c.store(c.st, target, source.part("filled"))
	} else {
		c.obscure(c.st, target, source.taint&(reply|given)|hidden)
	}
}
