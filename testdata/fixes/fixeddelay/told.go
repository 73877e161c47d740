package fixeddelay

import (
	"log"
	"time"
)

// Weighed logs its wait, and weighs it against the time that is left.
func Weighed(url string, until time.Time) error {
	for attempt := 1; ; attempt++ {
		err := touch(url)
		wait := time.Duration(attempt) * time.Second
		if err == nil || time.Until(until) < wait {
			return err
		}
		log.Printf("retrying in %v", wait)
		time.Sleep(wait)
	}
}

// Tallied needs no second counter.
func Tallied(url string) (err error) {
	failures := 0
	for failures < 4 {
		if err = touch(url); err != nil {
			failures++
			continue
		}
		break
	}
	return err
}
