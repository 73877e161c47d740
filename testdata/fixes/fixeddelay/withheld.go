package fixeddelay

import (
	"sync"
	"time"
)

var mu sync.Mutex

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
