package queues

import (
	"context"
	"net/http"
	"time"
)

type order struct {
	url   string
	reply chan error
}

// A Desk has one goroutine send all its orders.
type Desk struct {
	orders chan order
	quit   chan struct{}
}

func (d *Desk) Serve() {
	for {
		select {
		case <-d.quit:
			return
		case o := <-d.orders:
			resp, err := client.Post(o.url+"/orders", "", http.NoBody)
			if err == nil {
				resp.Body.Close()
			}
			o.reply <- err
		}
	}
}

func (d *Desk) submit(ctx context.Context, url string) error {
	o := order{url, make(chan error, 1)}
	select {
	case d.orders <- o:
	case <-ctx.Done():
		return ctx.Err()
	}
	return <-o.reply
}

func (d *Desk) Place(url string) (err error) {
	for range 3 {
		if err = d.submit(context.Background(), url); err == nil { // want `POST /orders.*\(nokey\)`
			break
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return err
}

func (d *Desk) PlaceEach(urls []string) {
	for _, url := range urls {
		if d.submit(context.Background(), url) != nil {
			time.Sleep(time.Second)
		}
	}
}
