package a

import "net"

// Each attempt writes the same frame, on whichever connection is free.
func Emit(idle <-chan net.Conn, frame []byte) {
	for { // want `\(unboundedloop\)`
		conn := <-idle
		if _, err := conn.Write(frame); err == nil {
			return
		}
	}
}
