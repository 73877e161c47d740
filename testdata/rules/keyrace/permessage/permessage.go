// Each message gets a goroutine of its own.
package permessage

import (
	"log"
	"sync"
)

type Event struct{ ID, Body string }

type Dedup struct {
	mu  sync.Mutex
	ids map[string]struct{}
}

func (d *Dedup) Has(id string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, ok := d.ids[id]
	return ok
}

func (d *Dedup) Add(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ids[id] = struct{}{}
}

func Consume(events <-chan Event, d *Dedup, apply func(Event) error) {
	for ev := range events {
		go func() {
			if d.Has(ev.ID) { // want `looked up`
				return
			}
			if err := apply(ev); err != nil {
				log.Printf("event %s: %v", ev.ID, err)
				return
			}
			d.Add(ev.ID)
		}()
	}
}
