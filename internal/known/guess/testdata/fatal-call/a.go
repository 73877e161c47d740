package a

import (
	"math/rand/v2"
	"net"
	"time"
)

type Logger interface {
	Fatalf(format string, args ...any)
}

func Dial(log Logger, addr string) net.Conn {
	for n := 0; ; n++ {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			return conn
		}
		if n == 3 {
			log.Fatalf("giving up: %v", err)
		}
		time.Sleep(rand.N(time.Second))
	}
}
