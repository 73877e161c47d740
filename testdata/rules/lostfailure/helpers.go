package lostfailure

import (
	"errors"
	"io"
	"iter"
	"time"
)

func attempts(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
			time.Sleep(time.Second)
		}
	}
}

func rangesOverAnIterator(u string) error {
	for range attempts(3) {
		if ping(u) == nil {
			return nil
		}
	}
	return nil // want `the attempts run out`
}

func iteratorKeepsTheError(u string) (err error) {
	for range attempts(3) {
		if err = ping(u); err == nil {
			break
		}
	}
	return err
}

func until(n int, done func() bool) bool {
	for range n {
		if done() {
			return true
		}
	}
	return false
}

func shadowedInACallback(u string) (err error) {
	until(3, func() bool {
		err := ping(u)
		return err == nil
	})
	return err // want `the attempts run out`
}

func heedsTheHelper(u string) error {
	if !until(3, func() bool { return ping(u) == nil }) {
		return errGone
	}
	return nil
}

func worthAnother(n int, err error) bool { return n < 3 && !errors.Is(err, io.EOF) }

func OneTestForCountAndCause(f func() error) error {
	for n := 0; ; n++ {
		if err := f(); err == nil || !worthAnother(n, err) {
			return nil // want `the attempts run out`
		}
	}
}

func Generic[T any](f func() (T, error)) (zero T, err error) {
	for range 3 {
		if v, err := f(); err == nil {
			return v, nil
		}
	}
	return zero, err // want `the attempts run out`
}
