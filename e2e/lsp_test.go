//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// A connection speaks LSP's JSON-RPC to a server process. It reads only while it waits for something.
type connection struct {
	t        *testing.T
	server   *exec.Cmd
	in       io.WriteCloser
	out      *textproto.Reader
	lastID   int
	notified func(method string, params json.RawMessage)
}

// A message is a request, a response or a notification.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

var null = json.RawMessage("null")

func connect(t *testing.T, server *exec.Cmd, notified func(string, json.RawMessage)) *connection {
	in, err := server.StdinPipe()
	require.NoError(t, err)
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	server.Stderr = os.Stderr
	require.NoError(t, server.Start())
	return &connection{t: t, server: server, in: in, out: textproto.NewReader(bufio.NewReader(out)), notified: notified}
}

// close shuts the server down.
func (c *connection) close() {
	c.call("shutdown", null)
	c.notify("exit", null)
	require.NoError(c.t, c.server.Wait())
}

func (c *connection) notify(method string, params json.RawMessage) {
	c.send(message{Method: method, Params: params})
}

// call sends a request, and returns its result.
func (c *connection) call(method string, params json.RawMessage) json.RawMessage {
	c.lastID++
	c.send(message{ID: encode(c.t, c.lastID), Method: method, Params: params})
	for {
		if m := c.receive(); m.Method == "" {
			require.Empty(c.t, string(m.Error), method)
			return m.Result
		}
	}
}

func (c *connection) send(m message) {
	m.JSONRPC = "2.0"
	body := encode(c.t, m)
	_, err := fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	require.NoError(c.t, err)
}

// receive reads one message. It acknowledges a request, and passes a notification on.
func (c *connection) receive() message {
	header, err := c.out.ReadMIMEHeader()
	require.NoError(c.t, err)
	length, err := strconv.Atoi(header.Get("Content-Length"))
	require.NoError(c.t, err)
	body := make([]byte, length)
	_, err = io.ReadFull(c.out.R, body)
	require.NoError(c.t, err)

	m := decode[message](c.t, body)
	switch {
	case m.Method != "" && m.ID != nil:
		c.send(message{ID: m.ID, Result: null})
	case m.Method != "":
		c.notified(m.Method, m.Params)
	}
	return m
}

func encode[T any](t *testing.T, v T) json.RawMessage {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return data
}

func decode[T any](t *testing.T, data json.RawMessage) (v T) {
	require.NoError(t, json.Unmarshal(data, &v), string(data))
	return v
}
