// Package proxy stands between an editor and gopls. It passes on every message of either,
// and adds retrylint's findings to the diagnostics, code actions and hovers of gopls.
//
// One goroutine relays each direction, and a third has the open packages analysed.
// The first two only ever use reports that are ready, so they never wait for the third.
package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/retrylint/retrylint/internal/editor/analyst"
	"github.com/retrylint/retrylint/internal/editor/lsp"
)

// Analyse is [analyst.Analyst.Analyse], or what stands for it.
type Analyse func(ctx context.Context, req analyst.Request, deliver func(analyst.Report))

// A Peer is the input and output of the editor, or of gopls.
type Peer struct {
	io.Reader
	io.WriteCloser
}

func (p Peer) stream() jsonrpc2.ObjectStream {
	return jsonrpc2.NewBufferedStream(p, jsonrpc2.VSCodeObjectCodec{})
}

// A message is a request, a response or a notification.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *jsonrpc2.Error `json:"error,omitempty"`
}

type proxy struct {
	editor, gopls jsonrpc2.ObjectStream
	wake          chan struct{} // signalled when some package has become due

	told map[string]bool // the troubles that the user has been told of

	// publishing is held from composing a list of diagnostics to sending it, so that the last one sent is the newest.
	// It is apart from mu, since an editor that is slow to read must still be able to write.
	publishing sync.Mutex

	mu        sync.Mutex
	documents map[string]*document  // the open Go files, by path
	packages  map[string]*pkg       // those with an open file, by directory
	published map[string]*published // by path
	amend     map[string]amendment  // for the replies that gopls owes, by the ID of the request
	configs   map[string]bool       // the IDs of gopls's open requests for its settings

	running *pkg               // the one that is being analysed, if any
	cancel  context.CancelFunc // of that analysis

	encoding    lsp.Encoding
	neovim      bool
	markup      string // the kind that the editor shows in a hover
	tags        string // the build tags of gopls's settings
	initialTags string // those that it was started with
}

// An amendment returns what is to stand for a result of gopls's, or nil to leave that alone. It runs with the lock held.
type amendment func(result json.RawMessage) json.RawMessage

// Run relays until gopls closes its output. It closes the input of gopls once the editor has closed its own.
func Run(editor, gopls Peer, analyse Analyse) error {
	p := &proxy{
		editor: editor.stream(), gopls: gopls.stream(), wake: make(chan struct{}, 1),
		documents: map[string]*document{}, packages: map[string]*pkg{}, published: map[string]*published{},
		amend: map[string]amendment{}, configs: map[string]bool{}, told: map[string]bool{},
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go p.work(ctx, analyse)

	fromEditor := make(chan error, 1)
	go func() {
		fromEditor <- relay(p.editor, p.fromEditor)
		_ = p.gopls.Close() // it may have ended already
	}()
	err := relay(p.gopls, p.fromGopls)
	select {
	case editorErr := <-fromEditor:
		return errors.Join(editorErr, err)
	default:
		return err
	}
}

// Refuse answers the editor's first request with an error. Few editors show what a server writes to standard error.
func Refuse(editor Peer, reason error) {
	stream := editor.stream()
	var request message
	if stream.ReadObject(&request) == nil {
		refusal := &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: "retrylint: " + reason.Error()}
		_ = stream.WriteObject(message{JSONRPC: "2.0", ID: request.ID, Error: refusal}) // there is nobody else to tell
	}
}

// relay hands on the messages of a stream until that ends, each with its original text.
func relay(from jsonrpc2.ObjectStream, handle func(message, json.RawMessage) error) error {
	for {
		var raw json.RawMessage
		if err := from.ReadObject(&raw); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := handle(decode[message](raw), raw); err != nil {
			return err
		}
	}
}

func (p *proxy) fromEditor(m message, raw json.RawMessage) error {
	if m.Method == "codeAction/resolve" && isOurs(m.Params) {
		go p.send(message{ID: m.ID, Result: m.Params}) // our actions are whole from the start
		return nil
	}
	p.note(m)
	return p.gopls.WriteObject(raw)
}

// note takes what retrylint needs from a message of the editor's.
func (p *proxy) note(m message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch id := string(m.ID); m.Method {
	case "initialize":
		p.amend[id] = p.initialize(m.Params)
	case "textDocument/codeAction":
		p.amend[id] = p.addActions(m.Params)
	case "textDocument/hover":
		p.amend[id] = p.addWhy(m.Params)
	case "textDocument/didOpen":
		p.didOpen(m.Params)
	case "textDocument/didChange":
		p.didChange(m.Params)
	case "textDocument/didSave":
		p.didSave(m.Params)
	case "textDocument/didClose":
		p.didClose(m.Params)
	case "workspace/didChangeWatchedFiles":
		p.didChangeOnDisk(m.Params)
	case "":
		if p.configs[id] {
			delete(p.configs, id)
			p.configure(decode[[]options](m.Result)...)
		}
	}
}

func (p *proxy) fromGopls(m message, raw json.RawMessage) error {
	switch m.Method {
	case "textDocument/publishDiagnostics":
		return p.relayDiagnostics(m, raw)
	case "workspace/configuration":
		p.mu.Lock()
		p.configs[string(m.ID)] = true
		p.mu.Unlock()
	case "":
		if m.Result = p.amended(m); m.Result != nil {
			return p.editor.WriteObject(m)
		}
	}
	return p.editor.WriteObject(raw)
}

// amended returns the result that is to stand for that of a reply, or nil if there is none.
func (p *proxy) amended(reply message) json.RawMessage {
	p.mu.Lock()
	defer p.mu.Unlock()
	amend := p.amend[string(reply.ID)]
	delete(p.amend, string(reply.ID))
	if amend == nil || reply.Error != nil {
		return nil
	}
	return amend(reply.Result)
}

// send sends the editor a message of retrylint's own. If the editor is gone, the relays find out.
func (p *proxy) send(m message) {
	m.JSONRPC = "2.0"
	_ = p.editor.WriteObject(m)
}

// decode returns as much of a value as is well formed. To complain of the rest is for gopls.
func decode[T any](data json.RawMessage) (v T) {
	_ = json.Unmarshal(data, &v)
	return v
}

func encode[T any](v T) json.RawMessage {
	data, _ := json.Marshal(v) // it is plain data
	return data
}
