package a

import "net"

type Counter interface{ Inc() }

func Dial(failures Counter, addr string) (conn net.Conn, err error) {
	for range 3 { // want `no wait.*fixeddelay`
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		failures.Inc()
	}
	return nil, err
}
