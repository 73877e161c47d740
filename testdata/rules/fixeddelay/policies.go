package fixeddelay

import (
	"os"
	"time"

	"example.com/rules/fixeddelay/backoff"
)

func callerOfSteadyHelper(u string) error {
	return backoff.Steady(func() error { return fetch(u) })
}

func callerTurnsJitterOff(u string) error {
	return backoff.Do(func() error { return fetch(u) }, backoff.NoJitter()) // want "no jitter"
}

func callerKeepsJitter(u string) error {
	return backoff.Do(func() error { return fetch(u) })
}

func callerPicksConstant(u string) {
	backoff.With(backoff.Constant(time.Second), func() error { return fetch(u) }) // want "no jitter"
}

func callerPicksRandom(u string) {
	backoff.With(backoff.Random(time.Second), func() error { return fetch(u) })
}

func insist(op func() error) {
	for i := 0; i < 10 && op() != nil; i++ {
		time.Sleep(20 * time.Millisecond)
	}
}

func callbackShownLocal(from, to string) {
	insist(func() error { return os.Rename(from, to) })
}

var sleep = time.Sleep

func sleepThroughVariable(u string) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		sleep(time.Second) // want "no jitter"
	}
}
