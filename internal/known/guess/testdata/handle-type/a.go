package a

import (
	"math/rand/v2"
	"net"
	"time"
)

// Each attempt writes the same frame, on whichever connection is free.
func Emit(idle <-chan net.Conn, frame []byte) {
	for { // want `\(unboundedloop\)`
		conn := <-idle
		if _, err := conn.Write(frame); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}
