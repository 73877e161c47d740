package ir

import (
	"go/types"
	"reflect"
	"strings"
)

// tokenFields returns the JSON names of a struct's fields that end in "token". It returns nil for any other type.
func tokenFields(t types.Type) (names []string) {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for i := range s.NumFields() {
		name, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		if strings.HasSuffix(name, "token") || strings.HasSuffix(name, "Token") {
			names = append(names, name)
		}
	}
	return names
}
