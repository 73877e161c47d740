// A group starts the workers, and a helper takes the work as a callback.
package pool

import (
	"context"
	"database/sql"
	"log"
	"sync"
)

type Msg struct{ ID string }

type Worker struct {
	DB   *sql.DB
	Bill func() error
}

func (w *Worker) once(ctx context.Context, id string, fn func() error) error {
	var done bool
	if err := w.DB.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM processed WHERE id = $1)", id).Scan(&done); err != nil || done { // want `looked up`
		return err
	}
	if err := fn(); err != nil {
		return err
	}
	_, err := w.DB.ExecContext(ctx, "INSERT INTO processed VALUES ($1) ON CONFLICT DO NOTHING", id)
	return err
}

func (w *Worker) loop(ctx context.Context, in <-chan *Msg) {
	for {
		select {
		case <-ctx.Done():
			return
		case m := <-in:
			if err := w.once(ctx, m.ID, func() error { return w.Bill() }); err != nil {
				log.Print(err)
			}
		}
	}
}

func (w *Worker) Run(ctx context.Context, in <-chan *Msg) {
	var wg sync.WaitGroup
	for i := 0; i < 4; i++ {
		wg.Go(func() { w.loop(ctx, in) })
	}
	wg.Wait()
}
