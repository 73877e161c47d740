// Package retrykit has no stamp, so it is the user's own.
package retrykit

import "time"

func Do(fn func() error) error {
	for { // want `\(unboundedloop\)`
		if fn() == nil {
			return nil
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}
