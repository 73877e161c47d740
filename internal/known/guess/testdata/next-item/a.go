package a

import (
	"net"
	"time"
)

type Servers interface{ Next() string }

// Any tries each of three servers once, which is no retry.
func Any(servers Servers) (conn net.Conn, err error) {
	for range 3 {
		if conn, err = net.Dial("tcp", servers.Next()); err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}
