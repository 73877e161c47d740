// Package backoff holds general retry functions.
package backoff

import (
	"math/rand/v2"
	"time"
)

// Steady can never jitter, so the finding is here and not at its callers.
func Steady(op func() error) (err error) {
	for range 4 {
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second) // want "no jitter"
	}
	return err
}

type policy struct {
	base   time.Duration
	spread float64
}

type Option func(*policy)

func NoJitter() Option { return func(p *policy) { p.spread = 0 } }

// Do jitters unless its caller says otherwise.
func Do(op func() error, opts ...Option) (err error) {
	p := policy{base: time.Second, spread: 0.5}
	for _, o := range opts {
		o(&p)
	}
	for range 4 {
		if err = op(); err == nil {
			break
		}
		wait := p.base
		if p.spread > 0 {
			wait += time.Duration(rand.Float64() * p.spread * float64(wait))
		}
		time.Sleep(wait)
	}
	return err
}

type Strategy interface{ Next() time.Duration }

type Constant time.Duration

func (c Constant) Next() time.Duration { return time.Duration(c) }

type Random time.Duration

func (r Random) Next() time.Duration { return rand.N(time.Duration(r)) }

// With leaves the wait to its caller.
func With(s Strategy, op func() error) {
	for i := 0; i < 4 && op() != nil; i++ {
		time.Sleep(s.Next())
	}
}
