// Package nap waits, and knows nothing of retries.
package nap

import "time"

func For(d time.Duration) { time.Sleep(d) }

func Unless(stop <-chan struct{}, d time.Duration) bool {
	select {
	case <-stop:
		return false
	case <-time.After(d):
		return true
	}
}
