package unboundedloop

import (
	"sync"
	"time"
)

// NoErrorResult could only give up by looking as if it had succeeded.
func NoErrorResult(url string) {
	for { // no fix
		if touch(url) == nil {
			return
		}
		time.Sleep(pause())
	}
}

func HoldsALock(mu *sync.Mutex, url string) error {
	mu.Lock()
	for { // no fix
		if touch(url) == nil {
			break
		}
		time.Sleep(pause())
	}
	mu.Unlock()
	return nil
}

// Batch goes on to the next URL after a failure, which a return would not.
func Batch(urls []string) (failed []string, err error) {
	for _, url := range urls {
		for { // no fix
			resp, err := client.Get(url)
			if err != nil {
				time.Sleep(pause())
				continue
			}
			resp.Body.Close()
			if resp.StatusCode >= 400 {
				failed = append(failed, url)
			}
			break
		}
	}
	return failed, nil
}

// Unheeded would go on without what it waits for, if await gave up.
func Unheeded(url string) { _ = await(url) }

func await(url string) error {
	for { // no fix
		if touch(url) == nil {
			return nil
		}
		time.Sleep(pause())
	}
}

// OnRequest goes on for ever only if its caller says so.
func OnRequest(url string, tries int) error {
	if tries <= 0 {
		for { // no fix
			if touch(url) == nil {
				return nil
			}
			time.Sleep(pause())
		}
	}
	return touch(url)
}
