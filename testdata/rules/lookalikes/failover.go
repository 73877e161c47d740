package lookalikes

import (
	"net"
	"time"
)

func firstMirror(mirrors []string, body []byte) (data []byte, err error) {
	for _, m := range mirrors {
		if data, err = send("POST", m+"/submit", body); err == nil {
			break
		}
	}
	return data, err
}

type cluster struct{ nodes []string }

func (c *cluster) dial() (conn net.Conn, err error) {
	for attempt := 0; attempt < len(c.nodes); attempt++ {
		if conn, err = net.Dial("tcp", c.nodes[attempt]); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

func primaryThenBackup(primary, backup string) ([]byte, error) {
	data, err := send("POST", primary, nil)
	if err != nil && backup != "" {
		return primaryThenBackup(backup, "")
	}
	return data, err
}

func eachHostThrice(hosts []string) net.Conn {
	for _, h := range hosts {
		for i := 1; i <= 3; i++ {
			if conn, err := net.DialTimeout("tcp", h, time.Second); err == nil {
				return conn
			}
			time.Sleep(time.Duration(i) * time.Second) // want "no jitter"
		}
	}
	return nil
}

func otherNetwork(addr string) (net.Conn, error) {
	network := "udp"
	for {
		conn, err := net.Dial(network, addr)
		if err == nil || network == "tcp" {
			return conn, err
		}
		network = "tcp"
	}
}

func otherMethod(url string) error {
	method := "HEAD"
	for {
		_, err := send(method, url, nil)
		if err == nil || method == "GET" {
			return err
		}
		method = "GET"
	}
}
