package runawaywait

import (
	"context"
	"math"
	"math/rand"
	"time"
)

func ceilingOnTheVariable(addr string) {
	wait := time.Second
	for dial(addr) != nil {
		time.Sleep(wait)
		if wait *= 2; wait > time.Minute {
			wait = time.Minute
		}
	}
}

func UnknownCeilingOnTheVariable(addr string, ceiling time.Duration) {
	wait := time.Second
	for dial(addr) != nil {
		time.Sleep(wait)
		if wait < ceiling {
			wait *= 2
		}
	}
}

func guarded(addr string) {
	for n := 0; dial(addr) != nil; n++ {
		d := time.Second << n
		if d <= 0 || d > time.Minute {
			d = time.Minute
		}
		time.Sleep(d + time.Duration(rand.Int63n(int64(d))))
	}
}

func checksTheConversion(addr string) {
	for n := 0; dial(addr) != nil; n++ {
		exact := math.Pow(2, float64(n)) * float64(time.Second)
		d := time.Duration(exact)
		if float64(d) != exact || d > time.Minute {
			d = time.Minute
		}
		time.Sleep(d)
	}
}

func CallersContext(ctx context.Context, addr string) error {
	for wait := time.Second; dial(addr) != nil; wait *= 2 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func FirstWaitUnknown(addr string, wait time.Duration) {
	for ; dial(addr) != nil; wait *= 2 {
		time.Sleep(wait)
	}
}

func CountUnknown(addr string, tries int) {
	for n := 0; n < tries && dial(addr) != nil; n++ {
		time.Sleep(time.Second << n)
	}
}

func DeadlineUnknown(addr string, until time.Time) {
	for n := 0; time.Now().Before(until) && dial(addr) != nil; n++ {
		time.Sleep(min(time.Second<<n, time.Minute))
	}
}

func deadlineComesFirst(addr string) {
	until := time.Now().Add(5 * time.Minute)
	for n := 0; time.Now().Before(until) && dial(addr) != nil; n++ {
		time.Sleep(min(time.Second<<n, time.Minute))
	}
}

func PolicyDecides(addr string, goOn func(int) bool) {
	for n := 0; dial(addr) != nil && goOn(n); n++ {
		time.Sleep(time.Second << n)
	}
}

func seventeenWaits(addr string) {
	for n := 0; dial(addr) != nil && n < 17; n++ {
		time.Sleep(time.Second << n)
	}
}

func linear(addr string) {
	for n := 1; dial(addr) != nil; n++ {
		time.Sleep(time.Duration(n) * 6 * time.Hour)
	}
}

func square(addr string) {
	for n := 1; dial(addr) != nil; n++ {
		time.Sleep(time.Duration(n*n) * time.Hour)
	}
}

func table(addr string) {
	for _, d := range []time.Duration{time.Minute, 10 * time.Minute, 2 * time.Hour, 30 * time.Hour, 0} {
		if dial(addr) == nil {
			return
		}
		time.Sleep(d)
	}
}

func ceilingOfTwoDays(addr string) {
	for wait := time.Hour; dial(addr) != nil; wait = min(2*wait, 48*time.Hour) {
		time.Sleep(wait)
	}
}

func endsWhenTheWaitIsLong(addr string) {
	for wait := time.Second; dial(addr) != nil && wait < time.Hour; wait *= 2 {
		time.Sleep(wait)
	}
}

func countsDownFromASetting(addr string, left int) (err error) {
	for wait := time.Second; left > 0; left-- {
		if err = dial(addr); err == nil {
			break
		}
		time.Sleep(wait)
		wait *= 2
	}
	return err
}
