package errors

import "errors"

func As[T error](err error) (T, bool) {
	var target T
	ok := errors.As(err, &target)
	return target, ok
}

func Is(err error) bool { return err != nil }

func Wrap(err error, text string) error { return errors.Join(err, errors.New(text)) }
