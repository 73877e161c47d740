package proxy

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/editor/analyst"
	"github.com/retrylint/retrylint/internal/editor/lsp"
)

// addActions returns the amendment that adds the actions of the findings on the lines of a request.
func (p *proxy) addActions(params json.RawMessage) amendment {
	req := decode[struct {
		TextDocument struct{ URI lsp.URI }
		Range        lsp.Range
		Context      struct{ Only []string }
	}](params)
	if only := req.Context.Only; len(only) > 0 && !slices.Contains(only, lsp.QuickFix) && !slices.Contains(only, "") {
		return nil
	}
	return func(result json.RawMessage) json.RawMessage {
		var ours []json.RawMessage
		for _, f := range p.findings(req.TextDocument.URI) {
			if !f.Diagnostic.Range.SharesLine(req.Range) {
				continue
			}
			for _, a := range f.Actions {
				if edit, ok := p.edit(a.Changes); ok {
					action := lsp.CodeAction{Title: a.Title, Kind: lsp.QuickFix, Diagnostics: []lsp.Diagnostic{f.Diagnostic}, IsPreferred: a.Safe, Edit: edit}
					ours = append(ours, encode(action))
				}
			}
		}
		if len(ours) == 0 {
			return nil
		}
		return encode(append(ours, decode[[]json.RawMessage](result)...))
	}
}

func (p *proxy) findings(uri lsp.URI) []analyst.Finding {
	if doc := p.documents[uri.Path()]; doc != nil {
		return doc.findings
	}
	return nil
}

// edit returns some changes as one edit, and whether all their files are still as the analysis found them.
func (p *proxy) edit(changes []analyst.Change) (edit lsp.WorkspaceEdit, ok bool) {
	add := func(c lsp.DocumentChange) { edit.DocumentChanges = append(edit.DocumentChanges, c) }
	for _, c := range changes {
		target, text := p.current(c.File)
		if !c.Fits(text) {
			return edit, false
		}
		if c.Create {
			add(lsp.DocumentChange{Kind: "create", URI: target.URI})
		}
		if c.Create && p.neovim {
			// Its empty buffer already has a line, whose end would become a blank line.
			c.Edits = []lsp.TextEdit{{NewText: strings.TrimSuffix(c.Edits[0].NewText, "\n")}}
		}
		if c.Delete {
			add(lsp.DocumentChange{Kind: "delete", URI: target.URI})
		} else {
			add(lsp.DocumentChange{TextDocument: &target, Edits: c.Edits})
		}
	}
	return edit, true
}

// current returns the name and text of a file, from the editor if it is open and else from disk.
func (p *proxy) current(path string) (lsp.VersionedDocument, string) {
	if doc := p.documents[path]; doc != nil {
		return lsp.VersionedDocument{URI: doc.uri, Version: &doc.version}, doc.text
	}
	content, _ := os.ReadFile(path) // a missing file is empty
	return lsp.VersionedDocument{URI: lsp.URIOf(path)}, lsp.AsShown(content)
}

// isOurs reports whether a code action is one of retrylint's.
func isOurs(action json.RawMessage) bool {
	diagnostics := decode[lsp.CodeAction](action).Diagnostics
	return len(diagnostics) == 1 && diagnostics[0].Source == analyst.Source
}
