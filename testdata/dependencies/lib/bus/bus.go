// Package bus is a client for a message broker. It imports net, and no other package that reaches the network.
package bus

import (
	"errors"
	"io"
	"net"
	"strings"

	"example.com/lib/address"
)

type Conn struct {
	frames chan frame
}

type frame struct {
	body []byte
	done chan error
}

func Join(addr string, options ...func(*Conn) error) (*Conn, error) {
	socket, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	c := &Conn{frames: make(chan frame)}
	go c.pump(socket)
	return c, nil
}

func (c *Conn) pump(w io.Writer) {
	for f := range c.frames {
		_, err := w.Write(f.body)
		f.done <- err
	}
}

func (c *Conn) Publish(body []byte) error {
	done := make(chan error)
	c.frames <- frame{body, done}
	return <-done
}

// OpenTopic only checks a name.
func (c *Conn) OpenTopic(name string) (string, error) {
	if strings.Contains(name, " ") {
		return "", errors.New("bad name")
	}
	return name, address.Check(name)
}
