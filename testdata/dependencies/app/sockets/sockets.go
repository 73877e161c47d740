// Package sockets retries writes to a connection through functions that take any writer.
package sockets

import (
	"bufio"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

func Formatted(conn net.Conn, line string) {
	for { // want `fmt.Fprintf.*unboundedloop`
		if _, err := fmt.Fprintf(conn, "PUB %s\r\n", line); err == nil {
			return
		}
		time.Sleep(time.Second) // want `fixeddelay`
	}
}

type Client struct {
	enc *gob.Encoder
	log *json.Encoder
	buf *bufio.ReadWriter
}

func NewClient(conn *net.TCPConn) *Client {
	buf := bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
	return &Client{enc: gob.NewEncoder(conn), log: json.NewEncoder(os.Stderr), buf: buf}
}

func (c *Client) Encoded(message any) {
	for c.enc.Encode(message) != nil { // want `Encoder.Encode.*unboundedloop`
		time.Sleep(time.Second) // want `fixeddelay`
	}
}

func (c *Client) Flushed() {
	for c.buf.Flush() != nil { // want `Writer.Flush.*unboundedloop`
		time.Sleep(time.Second) // want `fixeddelay`
	}
}

func (c *Client) NoSocket(message any) {
	for c.log.Encode(message) != nil {
		time.Sleep(time.Second)
	}
}

func writeFrame(w io.Writer, frame []byte) error {
	_, err := w.Write(frame)
	return err
}

func InACallee(conn net.Conn, frame []byte) {
	for writeFrame(conn, frame) != nil { // want `unboundedloop`
		time.Sleep(time.Second) // want `fixeddelay`
	}
}
