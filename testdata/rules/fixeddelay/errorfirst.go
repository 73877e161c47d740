package fixeddelay

import (
	"net"
	"time"
)

func dialErrorFirst(address string) (error, net.Conn) {
	conn, err := net.Dial("tcp", address)
	return err, conn
}

func retriesErrorFirst(address string) net.Conn {
	for range 5 {
		if err, conn := dialErrorFirst(address); err == nil {
			return conn
		}
		time.Sleep(time.Second) // want "no jitter"
	}
	return nil
}

// A BatchWriter is implemented out of sight.
type BatchWriter interface {
	Write(batch []string) (err error, sent int)
}

func RetriesErrorFirstMethod(w BatchWriter, batch []string) int {
	for range 5 {
		if err, sent := w.Write(batch); err == nil {
			return sent
		}
		time.Sleep(time.Second) // want "no jitter"
	}
	return 0
}
