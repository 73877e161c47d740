package fixeddelay

import "context"

func WaitInAnotherFile(url string) (err error) {
	for range 4 {
		if err = touch(url); err == nil {
			return nil
		}
		rest()
	}
	return err
}

// Shadowed has a context that the wait must heed, and a name for it only at the top of the loop.
func Shadowed(ctx context.Context, url string) (err error) {
	for range 4 {
		ctx, cancel := context.WithCancel(ctx)
		err = ping(ctx, url)
		cancel()
		if err == nil {
			break
		}
	}
	return err
}
