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

// Shadowed has a context that the wait must heed, and no name for it.
func Shadowed(ctx context.Context, url string) (err error) {
	for range 4 { // no fix
		ctx, cancel := context.WithCancel(ctx)
		err = ping(ctx, url)
		cancel()
		if err == nil {
			break
		}
	}
	return err
}
