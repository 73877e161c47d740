package lostfailure

import (
	"net"
	"time"
)

// A Pacer's users may set a hook that makes an error of an attempt that asks for another.
type Pacer struct {
	Invoke func(attempt func() (bool, error)) (bool, error)
}

func (p *Pacer) call(attempt func() (bool, error)) (err error) {
	for range 3 {
		var again bool
		if again, err = p.Invoke(attempt); !again {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (p *Pacer) Dial(addr string) error {
	if p.Invoke == nil {
		p.Invoke = func(attempt func() (bool, error)) (bool, error) { return attempt() }
	}
	return p.call(func() (bool, error) {
		_, err := net.Dial("tcp", addr)
		return err != nil, nil
	})
}
