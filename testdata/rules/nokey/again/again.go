// Package again holds a general retry function.
package again

import (
	"math/rand/v2"
	"time"
)

func Value[T any](n int, op func() (T, error)) (v T, err error) {
	for ; n > 0; n-- {
		if v, err = op(); err == nil {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return v, err
}
