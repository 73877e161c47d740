package unboundedloop

import (
	"iter"
	"time"
)

func OwnCounter(url string) error {
	for n := 0; ; n++ {
		err := touch(url)
		if err == nil {
			return nil
		}
		time.Sleep(pause())
	}
}

// NoWait gets a backoff too, which shares the counter.
func NoWait(url string) error {
	for {
		if touch(url) == nil {
			return nil
		}
	}
}

func waits(next func() time.Duration) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		for yield(next()) {
		}
	}
}

func Iterator(url string) error {
	for wait := range waits(pause) {
		err := touch(url)
		if err == nil {
			break
		}
		time.Sleep(wait)
	}
	return nil
}

func Closure(url string) error {
	var try func() error
	try = func() error {
		if err := touch(url); err != nil {
			time.Sleep(pause())
			return try()
		}
		return nil
	}
	return try()
}
