package fixeddelay

import (
	"sync"
	"time"
)

var (
	pauses    = []time.Duration{time.Second, 2 * time.Second, 4 * time.Second}
	heldUntil time.Time
	mu        sync.Mutex
)

func prolong(try int) { heldUntil = time.Now().Add(pauses[try] + time.Second/10) }

func OutlastsLease(url string) (err error) {
	for try := 0; try < 3; try++ {
		prolong(try)
		if err = touch(url); err == nil {
			return nil
		}
		time.Sleep(pauses[try]) // no fix
	}
	return err
}

func UnderLock(url string) error {
	mu.Lock()
	defer mu.Unlock()
	return insist(url)
}

func insist(url string) (err error) {
	for range 3 { // no fix
		if err = touch(url); err == nil {
			return nil
		}
	}
	return err
}

func CountsItsWaits(url string, limit int) (err error) {
	const seconds = 2
	for waited := 0; waited < limit; waited = waited + seconds {
		if err = touch(url); err == nil {
			return nil
		}
		time.Sleep(seconds * time.Second) // no fix
	}
	return err
}

func NoUnit(url string) (err error) {
	for range 3 {
		if err = touch(url); err == nil {
			return nil
		}
		time.Sleep(10) // no fix
	}
	return err
}
