package words

import "slices"

// Keys are further names of idempotency keys, which the user has configured.
type Keys []string

// Has reports whether a name is one of them.
func (ks Keys) Has(name string) bool {
	return slices.ContainsFunc(ks, func(k string) bool { return bare(k) == bare(name) })
}

// Header judges the name of a header.
func (ks Keys) Header(name string) Key {
	if ks.Has(name) {
		return IsKey
	}
	return HeaderKey(name)
}

// Field judges the name of a body or query field.
func (ks Keys) Field(name string) Key {
	if ks.Has(name) {
		return IsKey
	}
	return FieldKey(name)
}

// InText finds a key's field in a body, query or format string.
// It returns the field's name and the offset at which its value starts.
func (ks Keys) InText(text string) (name string, value int) {
	for _, m := range fieldInText.FindAllStringSubmatchIndex(text, -1) {
		if name := text[m[2]:m[3]]; ks.Field(name) != NoKey {
			return name, m[1]
		}
	}
	return "", 0
}
