package ctxsleep

import (
	"context"
	"database/sql"
	"net/http"
	"time"

	"example.com/rules/ctxsleep/nap"
)

func Sleeps(ctx context.Context, u string) {
	for i := 0; i < 3 && fetchContext(ctx, u) != nil; i++ {
		time.Sleep(time.Second) // want "ignores the context"
	}
}

func ChecksThenWaits(ctx context.Context, db *sql.DB) {
	for db.PingContext(ctx) != nil && ctx.Err() == nil {
		<-time.After(5 * time.Second) // want "ignores the context"
	}
}

func SleepsInDefaultCase(ctx context.Context, u string) {
	for fetch(u) != nil {
		select {
		case <-ctx.Done():
			return
		default:
			time.Sleep(time.Second) // want "ignores the context"
		}
	}
}

type Transport struct{ Next http.RoundTripper }

func (t Transport) RoundTrip(r *http.Request) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = t.Next.RoundTrip(r); err == nil {
			break
		}
		time.Sleep(time.Second) // want "ignores the context"
	}
	return resp, err
}

func Recursive(ctx context.Context, u string, wait time.Duration) {
	if fetchContext(ctx, u) != nil && wait < time.Minute {
		<-time.NewTimer(wait).C // want "ignores the context"
		Recursive(ctx, u, 2*wait)
	}
}

func Retry(ctx context.Context, op func(context.Context) error) {
	for i := 0; i < 3 && op(ctx) != nil; i++ {
		time.Sleep(time.Second) // want "ignores the context"
	}
}

func CallerOfHelper(ctx context.Context, u string) {
	Retry(ctx, func(ctx context.Context) error { return fetchContext(ctx, u) })
}

func DeafWaitInAnotherPackage(ctx context.Context, u string) {
	for i := 0; i < 3 && fetchContext(ctx, u) != nil; i++ {
		nap.For(time.Second) // want "ignores the context"
	}
}

func ListeningWaitInAnotherPackage(ctx context.Context, u string) {
	for fetchContext(ctx, u) != nil && nap.Unless(ctx.Done(), time.Second) {
	}
}

func Selects(ctx context.Context, u string) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		if fetchContext(ctx, u) == nil {
			return
		}
		timer.Reset(time.Second)
	}
}

func DrainsStoppedTimer(ctx context.Context, u string) {
	timer := time.NewTimer(time.Second)
	for fetchContext(ctx, u) != nil {
		if !timer.Stop() {
			select {
			case <-timer.C:
			default:
			}
		}
		timer.Reset(time.Second)
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
	}
}

func WaitsOnDerivedContext(ctx context.Context, u string) {
	for i := 0; i < 3 && fetchContext(ctx, u) != nil; i++ {
		wait, cancel := context.WithTimeout(ctx, time.Second)
		<-wait.Done()
		cancel()
	}
}

func noContext(u string) {
	for i := 0; i < 3 && fetch(u) != nil; i++ {
		time.Sleep(time.Second)
	}
}

func contextCannotEnd(u string) {
	ctx := context.Background()
	for i := 0; i < 3 && fetchContext(ctx, u) != nil; i++ {
		time.Sleep(time.Second)
	}
}

func contextOfOneAttempt(u string) {
	for range 3 {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		err := fetchContext(ctx, u)
		cancel()
		if err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}
