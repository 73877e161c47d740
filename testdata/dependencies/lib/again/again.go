// Package again has a retry helper.
package again

import "time"

func Forever(op func() error) error {
	for op() != nil {
		time.Sleep(time.Second)
	}
	return nil
}
