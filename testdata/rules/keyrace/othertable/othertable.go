// The id of a message is no key in a table that is named for something else.
package othertable

import (
	"sync"
)

type Event struct{ ID string }

type Renderer struct {
	thumbnails sync.Map
	processed  int
	Render     func(Event) ([]byte, error)
}

func (x *Renderer) Run(events <-chan Event) {
	for ev := range events {
		go func() {
			if _, ok := x.thumbnails.Load(ev.ID); ok {
				return
			}
			if img, err := x.Render(ev); err == nil {
				x.thumbnails.Store(ev.ID, img)
				x.processed++
			}
		}()
	}
}
