package runawaywait

import (
	"context"
	"math"
	"math/rand"
	"net"
	"time"
)

func dial(addr string) error {
	conn, err := net.DialTimeout("tcp", addr, time.Second)
	if err != nil {
		return err
	}
	return conn.Close()
}

func doublesForEver(addr string) {
	wait := time.Second
	for dial(addr) != nil {
		time.Sleep(wait)
		wait *= 2 // want `the wait before net.DialTimeout is retried grows and has no ceiling, so wait 18 lasts more than a day`
	}
}

func lateCeiling(ctx context.Context, addr string) error {
	for n := 0; dial(addr) != nil; n++ {
		d := time.Duration(1<<uint(n)) * time.Second // want `overflows before its ceiling applies, so wait 35 takes no time at all`
		if d > time.Minute {
			d = time.Minute
		}
		select {
		case <-time.After(d):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func powerInSeconds(addr string) (err error) {
	for n := 0; n < 25; n++ {
		if err = dial(addr); err == nil {
			break
		}
		seconds := math.Pow(2, float64(n)) // want `wait 18 lasts`
		time.Sleep(time.Duration(seconds) * time.Second)
	}
	return err
}

func ceilingOnACopy(addr string) {
	for wait := time.Second; dial(addr) != nil; wait = wait * 2 { // want `overflows`
		time.Sleep(min(wait, 30*time.Second))
	}
}

func jitterPanics(addr string) {
	for n := uint(0); dial(addr) != nil; n++ {
		d := 100 * time.Millisecond << n // want `drawing the jitter for wait 38 panics`
		if d > 10*time.Second {
			d = 10 * time.Second
		}
		time.Sleep(time.Duration(rand.Int63n(int64(d))))
	}
}

type backoff struct {
	next   time.Duration
	factor float64
}

func (b *backoff) pause() time.Duration {
	d := b.next
	b.next = time.Duration(float64(b.next) * b.factor) // want `no ceiling`
	return d + time.Duration(rand.Float64()*float64(d)/4)
}

func byAnObject(addr string) {
	b := &backoff{next: 500 * time.Millisecond, factor: 1.5}
	for dial(addr) != nil {
		time.Sleep(b.pause())
	}
}

func retry(times int, f func() error) (err error) {
	for n := range times {
		if err = f(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func modest(addr string) error { return retry(5, func() error { return dial(addr) }) }

func greedy(addr string) error {
	return retry(50, func() error { return dial(addr) }) // want `wait 18 lasts`
}

func CeilingFromASetting(addr string, ceiling time.Duration) {
	for n := 0; dial(addr) != nil; n++ {
		time.Sleep(min(time.Second<<n, ceiling)) // want `overflows`
	}
}

type Config struct {
	Retries int
	Base    time.Duration
}

func (c Config) Connect(addr string) (err error) {
	if c.Retries == 0 {
		c.Retries = 30
	}
	if c.Base == 0 {
		c.Base = time.Second
	}
	for n := 0; n < c.Retries; n++ {
		if err = dial(addr); err == nil {
			break
		}
		time.Sleep(c.Base * (1 << n)) // want `no ceiling`
	}
	return err
}

func countsSeconds(addr string) {
	seconds := 1
	for dial(addr) != nil {
		time.Sleep(time.Duration(seconds) * time.Second)
		seconds <<= 1 // want `wait 18 lasts`
	}
}

func grown(n int) time.Duration {
	d := time.Second
	for range n {
		d *= 2 // want `overflows`
	}
	return min(d, time.Minute)
}

func multipliesInAHelper(addr string) {
	for n := 0; dial(addr) != nil; n++ {
		time.Sleep(grown(n))
	}
}

func anHourIsLongEnough(addr string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	for n := 0; dial(addr) != nil; n++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(time.Duration(math.Min(float64(time.Second<<n), 1e10))) // want `overflows`
	}
	return nil
}
