// Package names calls functions that only share a name with those that have a model.
package names

import (
	"net"
	"time"

	"example.com/lib/errors"
	"example.com/lib/guard"
)

func AnotherAs(addr string) error {
	for { // want `unboundedloop`
		_, err := net.Dial("tcp", addr)
		if err == nil {
			return nil
		}
		if _, ok := errors.As[*net.OpError](err); !ok || !errors.Is(err) {
			return errors.Wrap(err, "dialling")
		}
		time.Sleep(time.Second) // want `fixeddelay`
	}
}

func AnotherExit(addr string) {
	for { // want `unboundedloop`
		entry := guard.Enter("dial")
		_, err := net.Dial("tcp", addr)
		entry.Exit()
		entry.PanicHandler("dial")
		if err == nil {
			return
		}
		time.Sleep(time.Second) // want `fixeddelay`
	}
}

func Fatal(addr string) {
	for n := 0; ; n++ {
		_, err := net.Dial("tcp", addr)
		if err == nil {
			return
		}
		if n == 3 {
			guard.Fatalf("giving up: %v", err)
		}
		time.Sleep(time.Second) // want `fixeddelay`
	}
}
