package lsptest

import (
	"encoding/json"
	"io"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/require"
)

// A Message is a request, a response or a notification.
type Message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

// Null is the JSON for no value.
var Null = json.RawMessage("null")

// Stream returns a stream of LSP's messages.
func Stream(r io.Reader, w io.WriteCloser) jsonrpc2.ObjectStream {
	return jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{r, w}, jsonrpc2.VSCodeObjectCodec{})
}

// A connection is the editor's end of a stream. It reads only while it waits for something.
type connection struct {
	t      testing.TB
	stream jsonrpc2.ObjectStream
	lastID int
	handle func(Message) (result json.RawMessage)
}

// Notify sends a notification.
func (c *connection) Notify(method string, params json.RawMessage) {
	c.send(Message{Method: method, Params: params})
}

// Call sends a request, and returns its result.
func (c *connection) Call(method string, params json.RawMessage) json.RawMessage {
	c.lastID++
	c.send(Message{ID: Encode(c.t, c.lastID), Method: method, Params: params})
	for {
		if m := c.receive(); m.Method == "" {
			require.Empty(c.t, string(m.Error), method)
			return m.Result
		}
	}
}

// Await reads messages until a condition holds.
func (c *connection) Await(condition func() bool) {
	for !condition() {
		c.receive()
	}
}

func (c *connection) send(m Message) {
	m.JSONRPC = "2.0"
	require.NoError(c.t, c.stream.WriteObject(m))
}

// receive reads one message, and deals with it unless it is a response.
func (c *connection) receive() (m Message) {
	require.NoError(c.t, c.stream.ReadObject(&m))
	if m.Method == "" {
		return m
	}
	if result := c.handle(m); m.ID != nil {
		c.send(Message{ID: m.ID, Result: result})
	}
	return m
}

// Encode returns a value as JSON.
func Encode[T any](t testing.TB, v T) json.RawMessage {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return data
}

// Decode returns the value of some JSON.
func Decode[T any](t testing.TB, data json.RawMessage) (v T) {
	require.NoError(t, json.Unmarshal(data, &v), string(data))
	return v
}
