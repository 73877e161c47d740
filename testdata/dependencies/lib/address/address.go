// Package address uses net for its addresses alone.
package address

import "net"

type Set struct{ parse func(string) (net.IP, error) }

func (s *Set) Get(name string) (net.IP, error) { return s.parse(name) }

func Check(name string) error {
	_, _, err := net.SplitHostPort(name)
	return err
}
