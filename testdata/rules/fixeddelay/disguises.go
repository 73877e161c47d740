package fixeddelay

import (
	"context"
	"math/rand/v2"
	"time"
)

func contextAsTimer(u string) {
	for i := 0; i < 3 && fetch(u) != nil; i++ {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		<-ctx.Done() // want "no jitter"
		cancel()
	}
}

func jitterCutToZero(u string) {
	for i := 0; i < 3 && fetch(u) != nil; i++ {
		time.Sleep(time.Second + time.Duration(rand.Float64())*time.Second) // want "no jitter"
	}
}

var sharedWait = time.Second

func waitedOut(err error) bool {
	if err == nil {
		return false
	}
	time.Sleep(sharedWait)
	sharedWait = min(2*sharedWait, time.Minute)
	return true
}

func waitInAPackageVariable(u string) {
	for i := 0; i < 9 && waitedOut(fetch(u)); i++ { // want "no jitter"
	}
}

// The timer limits the attempt, and is no wait between attempts.
func fetchWithin(limit time.Duration, u string) error {
	done := make(chan error, 1)
	go func() { done <- fetch(u) }()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return context.DeadlineExceeded
	}
}

func timerIsALimit(u string) {
	for i := 0; i < 3 && fetchWithin(time.Second, u) != nil; i++ { // want "no wait"
	}
}
