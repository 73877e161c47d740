// Package level ranks findings by the harm that their trials showed.
package level

import (
	"fmt"
	"slices"
)

// A Level is what is at stake in a finding. A graver level is greater, and the zero value is below them all.
type Level uint8

// The levels.
const (
	Note    Level = iota + 1 // the code is bounded, and could be kinder
	Warning                  // a caller is stuck, or load has no limit
	Error                    // work is done twice, or lost
)

var names = []string{Note: "note", Warning: "warning", Error: "error"}

// Parse returns the level with the given name.
func Parse(name string) (Level, error) {
	if i := slices.Index(names, name); i > 0 {
		return Level(i), nil
	}
	return 0, fmt.Errorf("unknown level %q; the levels are error, warning and note", name)
}

func (l Level) String() string { return names[l] }

// Set makes a level the value of a flag.
func (l *Level) Set(name string) (err error) {
	*l, err = Parse(name)
	return err
}
