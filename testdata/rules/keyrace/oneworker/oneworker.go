// The worker is made once, and run many times over.
package oneworker

import (
	"sync"
)

type Msg struct {
	ID   string
	Body []byte
}

type worker struct {
	seen sync.Map
	do   func([]byte) error
}

func (w *worker) run(in chan Msg) {
	for m := range in {
		if _, ok := w.seen.Load(m.ID); ok { // want `is looked up`
			continue
		}
		if w.do(m.Body) == nil {
			w.seen.Store(m.ID, true)
		}
	}
}

func Start(in chan Msg, do func([]byte) error) {
	w := &worker{do: do}
	for i := 0; i < 4; i++ {
		go w.run(in)
	}
}
