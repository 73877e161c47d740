package wild

import (
	"math/rand/v2"
	"time"
)

func jitter() { time.Sleep(rand.N(time.Second)) }

func pause(attempt int) {
	time.Sleep(time.Duration(attempt+1) * time.Second) // want `no jitter.*\(fixeddelay\)`
}

func firstUser(u string) {
	for i := 0; i < 3 && ping(u) != nil; i++ {
		pause(i)
	}
}

func secondUser(u string) {
	for i := 0; i < 5 && ping(u+"/b") != nil; i++ {
		pause(i)
	}
}

func doubling(d *time.Duration) {
	time.Sleep(*d)
	*d *= 2
}

func ownLength(u string) {
	d := time.Second
	for i := 0; i < 3 && ping(u) != nil; i++ {
		doubling(&d) // want `no jitter.*\(fixeddelay\)`
	}
}

func otherLength(u string) {
	d := time.Minute
	for i := 0; i < 3 && ping(u) != nil; i++ {
		doubling(&d) // want `no jitter.*\(fixeddelay\)`
	}
}

// A Caller has a backoff that its user may replace.
type Caller struct{ Backoff func(int) time.Duration }

func NewCaller() *Caller {
	return &Caller{Backoff: func(n int) time.Duration { return time.Duration(n) * time.Second }}
}

func (c *Caller) Ping(u string) {
	for i := 1; i < 4 && ping(u) != nil; i++ {
		time.Sleep(c.Backoff(i)) // want `no jitter.*\(fixeddelay\)`
	}
}
