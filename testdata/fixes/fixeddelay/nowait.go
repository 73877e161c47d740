package fixeddelay

import "context"

func Counted(url string) (err error) {
	for i := 0; i < 4; i++ {
		if err = touch(url); err == nil {
			break
		}
	}
	return err
}

func Uncounted(url string) (err error) {
	for range 4 {
		if err = touch(url); err != nil {
			continue
		}
		return nil
	}
	return err
}

func FirstAbove(url string) error {
	err := touch(url)
	for left := 3; err != nil && left > 0; left-- {
		err = touch(url)
	}
	return err
}

func EndedByHeader(url string) (err error) {
	for left, done := 4, false; !done && left > 0; left-- {
		err = touch(url)
		done = err == nil
	}
	return err
}

func Goto(url string) error {
	left := 3
start:
	err := touch(url)
	if err != nil && left > 0 {
		left--
		goto start
	}
	return err
}

func Recursion(url string) error { return recursion(url, 3) }

func recursion(url string, left int) error {
	err := touch(url)
	if err != nil && left > 0 {
		return recursion(url, left-1)
	}
	return err
}

func WithContext(ctx context.Context, url string) (n int, err error) {
	for attempt := 1; attempt <= 4; attempt++ {
		if err = ping(ctx, url); err == nil {
			return attempt, nil
		}
	}
	return 0, err
}

func NoErrorResult(ctx context.Context, url string) bool {
	for i := 0; i < 4; i++ {
		if ping(ctx, url) == nil {
			return true
		}
	}
	return false
}

func InHeader(url string) bool {
	i := 0
	for ; i < 4 && touch(url) != nil; i++ {
	}
	return i < 4
}
