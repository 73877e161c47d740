package unboundedloop

import (
	"errors"
	"iter"
	"time"
)

func deadlineStartsAnew(u string) {
	for { // want "for ever"
		deadline := time.Now().Add(time.Minute)
		if fetch(u) == nil || time.Now().After(deadline) {
			return
		}
		pause()
	}
}

func stopwatchStartsAnew(u string) {
	for { // want "for ever"
		start := time.Now()
		if fetch(u) == nil || time.Since(start) > time.Minute {
			return
		}
		pause()
	}
}

func naturals() iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := 0; yield(n); n++ { // want "for ever"
		}
	}
}

func endlessIterator(u string) {
	for range naturals() {
		if fetch(u) == nil {
			return
		}
		pause()
	}
}

type sdk interface{ Create(name string) error }

type sdkError struct{ code int }

func (*sdkError) Error() string { return "refused" }

func someCodesAreNeverGivenUpOn(api sdk) error {
	for { // want "for ever"
		err := api.Create("zone")
		var refusal *sdkError
		if !errors.As(err, &refusal) || refusal.code == 400 || refusal.code == 404 || refusal.code == 409 || refusal.code != 429 && refusal.code != 503 {
			return err
		}
		pause()
	}
}
