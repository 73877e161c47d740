package retry4xx

import (
	"errors"
	"fmt"
	"log"
	"time"
)

type shipper struct{ dropped, repeated int }

type schedule struct{ used int }

func (s *schedule) next() time.Duration {
	if s.used++; s.used > 3 {
		return -1
	}
	return pause()
}

// ship must go on counting what it drops, and must not count a retry that it does not make.
func (s *shipper) ship(url string) error {
	var plan schedule
	for {
		err := check(url)
		if err == nil {
			return nil
		}
		wait := plan.next()
		if wait < 0 {
			s.dropped++
			return fmt.Errorf("shipper: %v", err)
		}
		time.Sleep(wait)
		s.repeated++
	}
}

// ClaimsExhaustion would say something untrue after a break.
func ClaimsExhaustion(url string) (err error) {
	for range 4 {
		if err = check(url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	log.Print("no luck after 4 attempts")
	return fmt.Errorf("failed after 4 attempts: %w", err)
}

func repeatWhile(step func() (again bool, err error)) (err error) {
	for range 4 {
		var again bool
		if again, err = step(); !again {
			return err
		}
		time.Sleep(pause())
	}
	return errors.Join(errExhausted, err)
}

// MeansAgain has a callback whose true asks for another attempt.
func MeansAgain(url string) error {
	return repeatWhile(func() (bool, error) {
		if err := check(url); err != nil {
			return true, err
		}
		return false, nil
	})
}
