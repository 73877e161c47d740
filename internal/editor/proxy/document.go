package proxy

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/editor/analyst"
	"github.com/retrylint/retrylint/internal/editor/lsp"
)

// A document is a Go file that is open in the editor.
type document struct {
	uri      lsp.URI // as the editor spells it
	version  int
	text     string
	findings []analyst.Finding // always those of this very text
}

// documentParams are those of any message about a document.
type documentParams struct {
	TextDocument struct {
		URI     lsp.URI
		Version int
		Text    string
	}
	ContentChanges []struct {
		Range *lsp.Range // nil for the whole text
		Text  string
	}
}

func (p *proxy) didOpen(params json.RawMessage) {
	opened := decode[documentParams](params).TextDocument
	path := opened.URI.Path()
	if filepath.Ext(path) != ".go" {
		return
	}
	p.documents[path] = &document{uri: opened.URI, version: opened.Version, text: opened.Text}
	if dir := filepath.Dir(path); p.packages[dir] == nil {
		p.packages[dir] = &pkg{dir: dir}
	}
	p.touch(path)
}

func (p *proxy) didChange(params json.RawMessage) {
	changed := decode[documentParams](params)
	path := changed.TextDocument.URI.Path()
	doc := p.documents[path]
	if doc == nil {
		return
	}
	doc.version, doc.findings = changed.TextDocument.Version, nil
	for _, change := range changed.ContentChanges {
		if change.Range == nil {
			doc.text = change.Text
		} else {
			doc.text = p.encoding.Replace(doc.text, *change.Range, change.Text)
		}
	}
	if !p.isSkippedTest(path) {
		p.yield(filepath.Dir(path))
		p.touch(path)
	}
}

func (p *proxy) didSave(params json.RawMessage) {
	if path := decode[documentParams](params).TextDocument.URI.Path(); p.isSkippedTest(path) {
		p.touch(path)
	}
}

// isSkippedTest reports whether a file is a test that is not analysed, so that typing in it need cost nothing.
func (p *proxy) isSkippedTest(path string) bool {
	pkg := p.packages[filepath.Dir(path)]
	return strings.HasSuffix(path, "_test.go") && pkg != nil && pkg.report.SkipsTests
}

func (p *proxy) didClose(params json.RawMessage) {
	if path := decode[documentParams](params).TextDocument.URI.Path(); p.documents[path] != nil {
		delete(p.documents, path)
		p.touch(path) // it may not have been saved
	}
}

func (p *proxy) didChangeOnDisk(params json.RawMessage) {
	for _, change := range decode[struct{ Changes []struct{ URI lsp.URI } }](params).Changes {
		if path := change.URI.Path(); filepath.Ext(path) == ".go" && p.documents[path] == nil {
			p.touch(path)
		}
	}
}
