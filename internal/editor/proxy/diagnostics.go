package proxy

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/retrylint/retrylint/internal/editor/lsp"
)

// A list is all the diagnostics of a file. Each one that the editor gets replaces the last, so it must have gopls's and ours.
type list struct {
	URI         lsp.URI           `json:"uri"`
	Version     int               `json:"version,omitempty"`
	Diagnostics []json.RawMessage `json:"diagnostics"`
}

// published is what the editor last got for a file.
type published struct {
	uri          lsp.URI
	theirs, ours []json.RawMessage
}

func (pub *published) message(version int) message {
	all := append([]json.RawMessage{}, slices.Concat(pub.theirs, pub.ours)...) // an empty list must not be null
	return message{JSONRPC: "2.0", Method: "textDocument/publishDiagnostics", Params: encode(list{pub.uri, version, all})}
}

// ours returns the diagnostics that retrylint now has for a file.
func (p *proxy) ours(path string) (diagnostics []json.RawMessage) {
	if doc := p.documents[path]; doc != nil {
		for _, f := range doc.findings {
			diagnostics = append(diagnostics, encode(f.Diagnostic))
		}
	}
	return diagnostics
}

// remember notes what the editor is about to get for a file.
func (p *proxy) remember(path string, pub *published) {
	if len(pub.theirs)+len(pub.ours) == 0 {
		delete(p.published, path)
	} else {
		p.published[path] = pub
	}
}

// relayDiagnostics passes on a list of gopls's, with our diagnostics added.
func (p *proxy) relayDiagnostics(m message, raw json.RawMessage) error {
	p.publishing.Lock()
	defer p.publishing.Unlock()
	theirs := decode[list](m.Params)
	path := theirs.URI.Path()

	p.mu.Lock()
	pub := &published{theirs.URI, theirs.Diagnostics, p.ours(path)}
	p.remember(path, pub)
	if len(pub.ours) > 0 {
		raw = encode(pub.message(p.documents[path].version))
	}
	p.mu.Unlock()
	return p.editor.WriteObject(raw)
}

// publishChanges sends a list for each file in a directory where our diagnostics are not those that the editor has.
func (p *proxy) publishChanges(dir string) {
	p.publishing.Lock()
	defer p.publishing.Unlock()
	for _, m := range p.changes(dir) {
		p.send(m)
	}
}

func (p *proxy) changes(dir string) (lists []message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path, doc := range p.documents {
		if p.published[path] == nil && len(doc.findings) > 0 {
			p.published[path] = &published{uri: doc.uri}
		}
	}
	for path, pub := range p.published {
		if filepath.Dir(path) != dir {
			continue
		}
		ours := p.ours(path)
		if slices.EqualFunc(pub.ours, ours, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			continue
		}
		version := 0
		if doc := p.documents[path]; doc != nil {
			version = doc.version
		}
		pub.ours = ours
		p.remember(path, pub)
		lists = append(lists, pub.message(version))
	}
	return lists
}
