package bus

import "strconv"

func Canonical(name string) (string, error) { return strconv.Unquote(name) }
