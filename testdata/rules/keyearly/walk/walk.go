// The set belongs to one walk, though a helper is given it.
package walk

import ()

type Event struct {
	ID     string
	Causes []*Event
}

func Replay(root *Event, apply func(*Event) error) error {
	return visit(root, map[string]bool{}, apply)
}

func visit(e *Event, seen map[string]bool, apply func(*Event) error) error {
	if seen[e.ID] {
		return nil
	}
	seen[e.ID] = true
	return apply(e)
}
