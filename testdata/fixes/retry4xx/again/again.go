// Package again is a project's own retry helper.
package again

import (
	"errors"
	"math/rand/v2"
	"time"
)

type final struct{ error }

func Permanent(err error) error { return final{err} }

func Do(f func() error) error {
	for n := 1; ; n++ {
		if err := f(); err == nil || errors.As(err, new(final)) || n == 4 {
			return err
		}
		time.Sleep(rand.N(time.Second))
	}
}

func While(f func() (bool, error)) error {
	for n := 1; ; n++ {
		if more, err := f(); !more || n == 4 {
			return err
		}
		time.Sleep(rand.N(time.Second))
	}
}
