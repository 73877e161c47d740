package engine

// A trie is a persistent map from hashes to values. Paths that fork share most of it.
type trie struct {
	key   uint64
	value *Value // set in a leaf
	kids  *[fan]*trie
}

const (
	fanBits = 3
	fan     = 1 << fanBits
)

func (t *trie) get(key uint64) *Value {
	for rest := key; t != nil; rest >>= fanBits {
		if t.kids == nil {
			if t.key == key {
				return t.value
			}
			break
		}
		t = t.kids[rest%fan]
	}
	return nil
}

func (t *trie) put(key uint64, v *Value) *trie { return t.insert(key, v, 0) }

func (t *trie) insert(key uint64, v *Value, shift int) *trie {
	if t == nil || t.kids == nil && t.key == key {
		return &trie{key: key, value: v}
	}
	kids := t.spread(shift)
	i := key >> shift % fan
	kids[i] = kids[i].insert(key, v, shift+fanBits)
	return branch(kids)
}

func branch(kids [fan]*trie) *trie {
	node := &struct {
		trie
		kids [fan]*trie
	}{kids: kids}
	node.trie.kids = &node.kids
	return &node.trie
}

// spread returns the node's children, taking a leaf for its own only child.
func (t *trie) spread(shift int) (kids [fan]*trie) {
	switch {
	case t == nil:
	case t.kids != nil:
		kids = *t.kids
	default:
		kids[t.key>>shift%fan] = t
	}
	return kids
}

func (t *trie) leafValue() *Value {
	if t == nil {
		return nil
	}
	return t.value
}

// zip returns a with each entry that differs from b's replaced by f's result.
// f gets nil for a missing entry, and returns nil to leave one out.
func zip(a, b *trie, shift int, f func(key uint64, a, b *Value) *Value) *trie {
	if a == b {
		return a
	}
	if (a == nil || a.kids == nil) && (b == nil || b.kids == nil) && (a == nil || b == nil || a.key == b.key) {
		leaf := a
		if a == nil {
			leaf = b
		}
		switch v := f(leaf.key, a.leafValue(), b.leafValue()); v {
		case nil:
			return nil
		case leaf.value:
			return leaf
		default:
			return &trie{key: leaf.key, value: v}
		}
	}
	left, right := a.spread(shift), b.spread(shift)
	kids := left
	for i := range kids {
		kids[i] = zip(left[i], right[i], shift+fanBits, f)
	}
	switch kids {
	case left:
		return a
	case right:
		return b
	}
	return branch(kids)
}

// anyPair reports whether f holds for the two values of some key that both tries have.
func anyPair(a, b *trie, shift int, f func(a, b *Value) bool) bool {
	if a == b || a == nil || b == nil {
		return false
	}
	if a.kids == nil && b.kids == nil {
		return a.key == b.key && f(a.value, b.value)
	}
	left, right := a.spread(shift), b.spread(shift)
	for i := range left {
		if anyPair(left[i], right[i], shift+fanBits, f) {
			return true
		}
	}
	return false
}
