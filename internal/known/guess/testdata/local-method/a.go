package a

import "time"

type Config interface{ Validate() error }

func WaitUntilValid(c Config) {
	for c.Validate() != nil {
		time.Sleep(time.Second)
	}
}
