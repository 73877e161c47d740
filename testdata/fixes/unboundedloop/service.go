package unboundedloop

import (
	"context"
	"log"
	"time"
)

func Serve(url string, session func()) error {
	for {
		if err := reconnect(context.Background(), url); err != nil {
			return err
		}
		session()
	}
}

func reconnect(ctx context.Context, url string) error {
	for { // no fix
		if ping(ctx, url) == nil {
			return nil
		}
		select {
		case <-time.After(pause()):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// OwnTimer gives up before it announces a wait or starts its timer.
func OwnTimer(url string) error {
	for {
		err := touch(url)
		if err == nil {
			return nil
		}
		log.Print("reconnecting after ", err)
		timer := time.NewTimer(pause())
		<-timer.C
	}
}
