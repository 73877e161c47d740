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

// keyParameter notes in a signature which of its parameters is named as an idempotency key, if one is.
func (l *lowerer) keyParameter(sig *Signature, params *types.Tuple) {
	first := len(sig.Args) - params.Len() // a receiver or a func value comes before the parameters
	for i := range params.Len() {
		if name := params.At(i).Name(); first >= 0 && sig.Args[first+i].Kind == String && l.isKey(name) {
			sig.KeyParam, sig.KeyArg = name, first+i
		}
	}
}
