package sim

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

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
		"sync.OnceValue sync.OnceValues": plain(func(c *call) *value {
			return functionNamed(onceFunc, c.alloc(c.st, c.site, "", zero), c.args[0])
		}),
		onceFunc: {run: callOnce},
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
		"slices.Contains":     plain(contains),
		"slices.ContainsFunc": plain(containsFunc),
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
	sought := c.args[1]
	found := c.anyElement(c.args, func(elem *value) verdict {
		c.run.trial.pivot(sought, elem)
		return equal(elem, sought)
	})
	if t := c.run.trial; t != nil && found == truth && sought.has(status) {
		t.Listed = true
	}
	return found
}

func containsFunc(c *call) *value {
	list, test := c.args[0], c.args[1]
	found := c.anyElement(append(slices.Clip(test.parts), list), func(elem *value) verdict {
		out := c.as("test", testSignature).on(c.st.clone()).apply(test, []*value{elem})
		return first(resultOf(out), c.fresh(c.site, hidden)).isSet()
	})
	if t := c.run.trial; t != nil && found == truth && c.digest(c.st, "", test.parts...).has(status) {
		t.Listed = true
	}
	return found
}

// anyElement tells whether an element of the call's first argument passes a test.
// Where that is not known, the result depends on the inputs.
func (c *call) anyElement(inputs []*value, passes func(elem *value) verdict) *value {
	elems, known := c.elements(c.st, c.args[0])
	for _, elem := range elems {
		switch passes(elem) {
		case yes:
			return truth
		case maybe:
			known = false
		}
	}
	if known {
		return zero
	}
	return c.digest(c.st, "contains", inputs...)
}

// onceFunc is what sync.OnceValue and its like return. It captures an object of its own and the function to call.
const onceFunc = "sync.Once.call"

func callOnce(c *call) []*state {
	once := hashText(c.args[0].id, "once")
	if result := c.st.facts.get(once); result != nil {
		return c.returns(result)
	}
	out := c.as("once", c.sig).apply(c.args[1], nil)
	for _, st := range out {
		st.facts = st.facts.put(once, st.result)
	}
	return out
}
