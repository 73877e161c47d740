package nestedretry

import "errors"

func thrice(try func() error) (err error) {
	for range 3 {
		if err = try(); err == nil {
			break
		}
		pause()
	}
	return err
}

func helperWithinItself(u string) error {
	return thrice(func() error {
		return thrice(func() error { return fetch(u) }) // want "3 x 3 = 9"
	})
}

func loopWithinLoop(u string) {
	for range 2 {
		for range 3 {
			if fetch(u) == nil { // want "2 x 3 = 6"
				return
			}
			pause()
		}
	}
}

// An attempt that asks twice, whatever the first answer was, retries nothing.
func asksTwice(u string) (err error) {
	for range 3 {
		fetch(u)
		if err = fetch(u); err == nil {
			break
		}
		pause()
	}
	return err
}

var errLoggedOut = errors.New("logged out")

// Each failure goes back to one step or to the other, so nothing multiplies.
func steps(u string) {
login:
	if fetch(u+"/login") != nil {
		pause()
		goto login
	}
order:
	switch err := fetch(u + "/order"); err {
	case nil:
	case errLoggedOut:
		goto login
	default:
		pause()
		goto order
	}
}
