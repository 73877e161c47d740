// Package again is a retry library that no row describes.
package again

import (
	"errors"
	"math/rand/v2"
	"time"
)

type policy struct {
	tries  int
	pause  time.Duration
	spread bool
}

type Option func(*policy)

// Tries limits the attempts; 0 is no limit.
func Tries(n int) Option { return func(p *policy) { p.tries = n } }

func Pause(d time.Duration) Option { return func(p *policy) { p.pause = d } }

func Spread() Option { return func(p *policy) { p.spread = true } }

type final struct{ error }

// Final marks an error as not worth another attempt.
func Final(err error) error { return final{err} }

func Do(op func() error, options ...Option) error {
	p := policy{tries: 3, pause: time.Second}
	for _, option := range options {
		option(&p)
	}
	for try := 1; ; try++ {
		err := op()
		if err == nil || errors.As(err, new(final)) || p.tries > 0 && try >= p.tries {
			return err
		}
		pause := p.pause
		if p.spread {
			pause = rand.N(pause)
		}
		time.Sleep(pause)
	}
}
