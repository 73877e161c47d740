package sim

import (
	"go/token"
	"strconv"

	"github.com/retrylint/retrylint/internal/ir"
)

func (m *Machine) indexAddr(st *state, site *Site, list, i *value) *value {
	return list.each(func(list *value) *value {
		if list.kind == pointer && i.kind == constant {
			m.run.trial.examined(i, true)
			return within(list, strconv.Itoa(int(i.num)))
		}
		if list.kind != pointer {
			elem := derive("element", list, i)
			if i.has(random) {
				elem.id = hash(elem.id, uint64(m.epoch))
			}
			return elem
		}
		// Some element of a known list: a copy stands for it.
		content := m.peek(st, list)
		elem, _ := m.lookup(content, i)
		if closed(content) && len(content.fields) <= maxAlts && len(content.fields) > 0 && content.fields[0].value.kind != constant {
			elem = nil
			for _, f := range content.fields {
				elem = join(elem, f.value)
			}
			elem = elem.copy()
			elem.id = hash(elem.id, i.id)
		} else if len(content.fields) == 0 {
			elem = derive("element", list, i)
		}
		return m.alloc(st, site, "element", elem)
	})
}

// slice runs x[low:high]. The operands are x, low and, if it is written, high.
func (m *Machine) slice(st *state, site *Site, args []*value) *value {
	x, low := args[0], args[1]
	if x.kind == pointer && site.Instr.Size >= 0 {
		x = x.copy()
		x.num = float64(site.Instr.Size)
	}
	if len(args) == 2 && low.isZero() {
		return x
	}
	high := number(x.num)
	if len(args) > 2 {
		high = args[2]
	}
	if x.kind == pointer && low.kind == constant && high.kind == constant {
		if low.isZero() {
			x = x.copy()
			x.num = high.num
			return x
		}
		if elems, ok := m.elements(st, x); ok && 0 <= low.num && low.num <= high.num && high.num <= x.num {
			return m.newList(st, site, elems[int(low.num):int(high.num)])
		}
	}
	return m.digest(st, "slice", args...)
}

func (m *Machine) mapLookup(in *ir.Instr, st *state, from, k *value) *value {
	var v, found *value
	if in.Name == "header" && from.has(reply) {
		v = m.replyHeader(k)
		found = compare(token.NEQ, ir.String, v, zero)
		if v.isSet() == yes {
			v = m.newList(st, &Site{id: v.id}, []*value{v})
		}
	} else {
		v, found = m.lookup(m.content(st, from), k)
		if found == truth && k.has(status) && m.run.trial != nil {
			m.run.trial.Listed = true
		}
	}
	if in.Mode&ir.CommaOK != 0 {
		return tupleOf(v, found)
	}
	return v
}

func (m *Machine) setEntry(st *state, site *Site, in, k, v *value) {
	name := entryName(k)
	if m.keyName(name) != "" {
		if m.keySites[v] == nil {
			v = v.copy()
			m.keySites[v] = site
		}
	}
	m.set(st, in, name, v)
}

// next advances an iterator over a map or a string.
func (m *Machine) next(st *state, iterator *value) *value {
	over, i := m.get(st, iterator, "over"), m.get(st, iterator, "next")
	m.set(st, iterator, "next", arithmetic(token.ADD, ir.Int, i, truth))
	if i.kind == constant && (over.isZero() || over.kind == record && over.base == nil) {
		if int(i.num) >= len(over.fields) {
			return tupleOf(zero, zero, zero)
		}
		f := over.fields[int(i.num)]
		return tupleOf(truth, entryKey(f.name), f.value.sharp())
	}
	entry := derive("next", over, i)
	return tupleOf(entry.part("more").tainted(limit), entry.part("key"), entry.part("value"))
}

func (m *Machine) builtin(st *state, site *Site, args []*value) *value {
	switch name := site.Instr.Name; name {
	case "len":
		return m.length(st, args[0])
	case "min", "max":
		result := args[0]
		for _, arg := range args[1:] {
			result = extreme(name == "min", result, arg)
		}
		return result
	case "make":
		if args[0].isZero() {
			return m.newList(st, site, nil)
		}
		return derive("make", args[0]).notZero()
	case "append":
		head, known := m.elements(st, args[0])
		if tail, ok := m.elements(st, args[len(args)-1]); known && ok && site.Instr.Type.Kind == ir.List {
			return m.newList(st, site, append(head, tail...))
		}
	case "copy":
		m.store(st, args[0], m.digest(st, name, args[1]))
	case "delete":
		if m.content(st, args[0]).own(entryName(args[1])) != nil {
			m.obscure(st, args[0], hidden)
		}
	case "recover":
		return zero
	case "ssa:wrapnilchk":
		return args[0]
	}
	return m.digest(st, site.Instr.Name, args...)
}

func (m *Machine) length(st *state, v *value) *value {
	return v.each(func(v *value) *value {
		switch {
		case v.kind == constant:
			return number(float64(len(v.str))).tainted(v.taint)
		case v.kind == pointer && v.num > 0:
			return number(v.num)
		case v.kind == pointer:
			if content := m.peek(st, v); closed(content) && v.site != nil && v.site.Instr != nil && v.site.Instr.Op != ir.MakeChan {
				return number(float64(len(content.fields)))
			}
		}
		n := m.digest(st, "len", v)
		n.key = nil
		return n
	})
}
